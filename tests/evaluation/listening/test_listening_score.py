import csv
import json
import shutil
import subprocess
from random import Random

import pytest

from hwtts.errors import HwttsError
from hwtts.evaluation.listening.key import read_key
from hwtts.evaluation.listening.material import Material
from hwtts.evaluation.listening.report import format_panel
from hwtts.evaluation.listening.responses import Response, earlier_answers, read_response, read_responses
from hwtts.evaluation.listening.scoring import mark_panels, summarise
from hwtts.evaluation.quality.ratings import read_ratings


@pytest.fixture(scope="module")
def built(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("test")
    return folder, build(folder, blocks=12, rhymes=24)


@pytest.fixture
def answers_of(built, scripted_answer):
    def answers(number):
        rng = Random(number)
        return {t.clip: scripted_answer(t, rng) for t in built[1].trials if t.group == number % 2}

    return answers


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_scores_differences_and_table(hwtts, built, answers_of, save_response, tmp_path):
    folder, key = built
    (inbox := tmp_path / "inbox").mkdir()
    all_answers = [answers_of(number) for number in range(20)]
    for number, answers in enumerate(all_answers):
        save_response(inbox / f"{number}.json", key, f"script{number}", answers)
    result = hwtts("listen", "score", folder, inbox, "-o", tmp_path / "t.csv", "--json")
    (panel,) = json.loads(result.stdout)["panels"]

    muddy = [(key.by_clip[c], a) for one in all_answers for c, a in one.items()]
    muddy = [(trial.prompt, answer) for trial, answer in muddy if trial.system == "muddyvoice"]
    rhymes = [answer == prompt.word for prompt, answer in muddy if prompt.part == "rhyme"]
    ratings = [answer for prompt, answer in muddy if prompt.part == "naturalness"]
    scores = panel["systems"]["muddyvoice"]
    assert scores["intelligibility"]["score"] == pytest.approx(sum(rhymes) / len(rhymes))
    assert scores["naturalness"]["score"] == pytest.approx((sum(ratings) / len(ratings) - 1) / 4)
    assert all(one["low"] < one["score"] < one["high"] for one in scores.values())
    assert panel["systems"]["clearvoice"]["consonant"]["score"] == 1
    assert [(one["better"], one["significant"]) for one in panel["differences"]] == [("clearvoice", True)] * 7
    assert panel["confusions"]["clearvoice"] == [] != panel["confusions"]["muddyvoice"]
    assert panel["group_sizes"] == [10, 10]

    rows = rows_of(tmp_path / "t.csv")
    assert len({(row["listener"], row["system"], row["block"]) for row in rows}) == len(rows) == 20 * 12
    assert all(all(row.values()) for row in rows)


def test_bad_files_are_named_and_never_scored(hwtts, built, answers_of, save_response, tmp_path):
    folder, key = built
    (inbox := tmp_path / "inbox").mkdir()
    good = save_response(inbox / "a.json", key, "script", answers_of(0))
    (inbox / "copy.json").write_text(json.dumps(json.loads(good.read_text()), indent=4))
    (inbox / "cut.json").write_text(good.read_text()[:300])
    save_response(inbox / "foreign.json", key, "other", answers_of(1), test_id="0123")
    arguments = ("listen", "score", folder, inbox, "-o", tmp_path / "t.csv")

    refused = hwtts(*arguments, check=False)
    assert refused.returncode == 1
    assert not (tmp_path / "t.csv").exists()
    skipped = hwtts(*arguments, "--skip-bad")
    assert skipped.stdout.startswith("1 listener.")
    for message in (
        "copy.json: it is a duplicate",
        "cut.json: the file is damaged",
        "foreign.json: it belongs",
    ):
        assert message in refused.stderr
        assert message in skipped.stderr


@pytest.mark.parametrize(
    ("part", "answer"),
    [("rhyme", "zebra"), ("rhyme", 3), ("sentence", 3), ("quality", 6), ("quality", True), ("quality", None)],
)
def test_an_impossible_answer_is_damage(built, answers_of, save_response, tmp_path, part, answer):
    key, answers = built[1], answers_of(0)
    answers[next(clip for clip in answers if key.by_clip[clip].prompt.part == part)] = answer
    with pytest.raises(HwttsError, match=f"r.json: it is damaged.*{part} trial"):
        read_response(key, save_response(tmp_path / "r.json", key, "script", answers))


def test_surplus_answers_or_none_are_damage(built, answers_of, save_response, tmp_path):
    key = built[1]
    for answers, changes in [
        (answers_of(0) | answers_of(1), {}),
        ({}, {}),
        ([], {}),
        (list(answers_of(0)), {}),
        (answers_of(0), {"skipped": ["no clip"]}),
        (answers_of(0), {"skipped": 3}),
        (dict(list(answers_of(0).items())[:1]), {"source": "model-labelled"}),
    ]:
        with pytest.raises(HwttsError, match="damaged"):
            read_response(key, save_response(tmp_path / "r.json", key, "script", answers, **changes))


def test_a_partial_response_is_scored_on_what_it_has(hwtts, built, save_response, tmp_path):
    folder, key = built
    heard = [trial for trial in key.trials if trial.group == 0]
    whole = [trial for trial in heard if trial.prompt.block == heard[0].prompt.block]
    rhyme, skipped, *_ = (trial for trial in heard if trial.system != whole[0].system)
    right = {"rhyme": lambda prompt: prompt.word, "sentence": lambda prompt: prompt.text}
    answers = {t.clip: right[t.prompt.part](t.prompt) if t.prompt.part in right else 4 for t in whole}
    answers[rhyme.clip] = next(word for word in rhyme.prompt.choices if word != rhyme.prompt.word)
    saved = save_response(tmp_path / "r.json", key, "script", answers, skipped=[skipped.clip])
    arguments = ("listen", "score", folder, saved, "-o", tmp_path / "t.csv")

    result = hwtts(*arguments, "--json")
    systems = json.loads(result.stdout)["panels"][0]["systems"]
    assert systems[whole[0].system]["quality"]["score"] == 0.75
    assert systems[rhyme.system].keys() == {"intelligibility", "consonant"}
    assert systems[rhyme.system]["intelligibility"]["score"] == 0
    assert "script answered 6 of 60 trials" in result.stderr
    assert f"audio/{skipped.clip}.wav" in result.stderr
    assert "left out of it: 1." in result.stderr
    assert read_ratings(tmp_path / "t.csv").quality.tolist() == [0.75]
    assert "no answers" in hwtts(*arguments).stdout


@pytest.mark.parametrize("seed", range(8))
def test_any_share_of_the_answers_gives_sound_figures(built, answers_of, seed):
    key, rng = built[1], Random(seed)
    responses = [
        Response("person", str(n), dict(rng.sample(sorted(answers_of(n).items()), rng.choice([1, 2, 5, 30]))))
        for n in range(rng.randint(1, 3))
    ]
    summary = summarise(key, *mark_panels(key, responses))
    json.dumps(summary, allow_nan=False)
    estimates = [one for of_system in summary["systems"].values() for one in of_system.values()]
    assert all(one["low"] - 1e-9 <= one["score"] <= one["high"] + 1e-9 for one in estimates)
    assert "Scores from 0 to 1" in format_panel(summary)


def test_a_later_save_takes_the_place_of_an_earlier_one(built, answers_of, save_response, tmp_path):
    key, answers = built[1], answers_of(0)
    earlier = dict(list(answers.items())[:9])
    for name, saved in (("a", earlier), ("b", answers), ("c", earlier)):
        save_response(tmp_path / f"{name}.json", key, "script", saved)
    assert read_responses(key, [tmp_path]) == ([Response("person", "script", answers)], [])
    rated = next(clip for clip, answer in answers.items() if isinstance(answer, int))
    save_response(tmp_path / "d.json", key, "script", {rated: 3})
    assert "d.json: it is a duplicate" in read_responses(key, [tmp_path])[1][0]


def test_what_the_first_release_stored_gives_its_scores(hwtts, first_release, tmp_path):
    report = hwtts("listen", "score", first_release, "--json", "-o", tmp_path / "ratings.csv").stdout

    def parsed(text):
        return json.loads(text, parse_float=lambda number: round(float(number), 6))

    assert parsed(report) == parsed((first_release / "report.json").read_text())
    for name in ("ratings.csv", "ratings-model-labelled.csv"):
        assert rows_of(tmp_path / name) == rows_of(first_release / name)


def test_the_tables_are_written_though_no_one_reads(run_unread, first_release, tmp_path):
    (first_release / "responses" / "notes.txt").write_text("Not a response.")
    run_unread("listen", "score", first_release, "--skip-bad", "-o", tmp_path / "t.csv")
    assert len(rows_of(tmp_path / "t.csv")) == 12
    assert len(rows_of(tmp_path / "t-model-labelled.csv")) == 8


def test_a_table_grows_but_loses_no_row_or_edit_without_force(hwtts, refusal, first_release, tmp_path):
    table, responses = tmp_path / "t.csv", first_release / "responses"
    one, model = min(responses.glob("response-*")), min(responses.glob("model-*"))
    score = ("listen", "score", first_release, "-o", table)
    hwtts(*score, one)
    hwtts(*score, responses)
    assert "--force" in refusal(*score, one)
    assert "--force" in refusal(*score, model)
    table.write_text(edited := table.read_text().replace("clearvoice", "mine", 1))
    assert "--force" in refusal(*score)
    assert table.read_text() == edited
    hwtts(*score, one, "--force")
    assert len(rows_of(table)) == 4


def test_a_recogniser_keeps_its_other_part_and_replaces_no_other_file(first_release):
    key, responses = read_key(first_release), first_release / "responses"
    own = responses / "model-labelled-scripted.json"
    assert earlier_answers(key, "scripted", own) == json.loads(own.read_text())["answers"]
    for model, path in (("another", own), ("scripted", min(responses.glob("response-*")))):
        with pytest.raises(HwttsError, match="would be lost"):
            earlier_answers(key, model, path)


def test_a_model_is_never_pooled_with_people(hwtts, refusal, built, answers_of, save_response, tmp_path):
    folder, key = built
    person = save_response(tmp_path / "p.json", key, "script", answers_of(0))
    deaf = {trial.clip: "" for trial in key.trials if trial.prompt.part == "sentence"}
    model = save_response(tmp_path / "m.json", key, "deaf-model", deaf, source="model-labelled")
    alone = hwtts("listen", "score", folder, person, "-o", tmp_path / "alone.csv").stdout
    both = hwtts("listen", "score", folder, model, person, "-o", tmp_path / "t.csv").stdout
    assert both.removeprefix(alone).strip().startswith("Model-labelled: the recogniser deaf-model")
    assert rows_of(tmp_path / "t.csv") == rows_of(tmp_path / "alone.csv")
    model_table = tmp_path / "t-model-labelled.csv"
    assert {(row["source"], row["vowel"]) for row in rows_of(model_table)} == {("model-labelled", "0.0")}
    assert "people's ratings" in refusal("quality", "fit", model_table, "-o", tmp_path / "model")


@pytest.mark.skipif(not shutil.which("flite"), reason="needs flite")
def test_a_recogniser_hears_what_was_said_and_not_what_the_key_says(hwtts, tmp_path):
    sets = tmp_path / "sets.txt"
    sets.write_text("house table window garden music river")
    texts = Material(1, 2, rhyme_sets=sets).texts()
    for name in ("right", "wrong"):
        (tmp_path / name).mkdir()
        for number, text in enumerate(texts):
            # The wrong system says the next line's text.
            said = text if name == "right" else texts[(number + 1) % len(texts)]
            subprocess.run(
                ["flite", "-voice", "rms", "-t", said, "-o", tmp_path / name / f"{number}.wav"], check=True
            )
    audio = [f"--audio={name}={tmp_path / name}" for name in ("right", "wrong")]
    hwtts("listen", "create", "-o", tmp_path, *audio, "--blocks", 1, "--rhymes", 2, "--rhyme-sets", sets)
    result = hwtts("listen", "auto", tmp_path, "--json", check=False)
    if "cannot load it" in result.stderr:
        pytest.skip("the recogniser cannot be downloaded")
    (panel,) = json.loads(result.stdout)["panels"]
    right, wrong = panel["systems"].values()
    assert (right["intelligibility"]["score"], wrong["intelligibility"]["score"]) == (1, 0)
    assert right["comprehensibility"]["score"] > 0.7 > wrong["comprehensibility"]["score"]
    (saved,) = (tmp_path / "responses").glob("model-labelled-*.json")
    assert panel["source"] == json.loads(saved.read_text())["source"] == "model-labelled"
    assert json.loads(hwtts("listen", "score", tmp_path, "--json").stdout)["panels"] == [panel]
