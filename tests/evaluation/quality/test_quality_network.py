import json
from itertools import pairwise, permutations
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, least_squares
from scipy.special import expit

from hwtts.errors import HwttsError
from hwtts.evaluation.quality.contributions import shapley_values
from hwtts.evaluation.quality.fitting import fit_network, predict_scores
from hwtts.evaluation.quality.levenberg_marquardt import descend
from hwtts.evaluation.quality.model_file import load_network, save_network
from hwtts.evaluation.quality.network import initial_network
from hwtts.evaluation.quality.prediction import quality_class
from hwtts.evaluation.quality.ratings import Ratings, read_ratings
from hwtts.evaluation.quality.report import format_summary, summarise

HEADER = "naturalness,intelligibility,comprehensibility,tone,vowel,consonant,quality"
VERSION_1 = {
    "format": "hwtts-quality-model",
    "format_version": 1,
    "measures": HEADER.split(",")[:6],
    "input_mean": [0.5] * 6,
    "input_scale": [0.25] * 6,
    "layers": [[[1], [0], [0], [0], [0], [0], [0]], [[1], [0.5]]],
}


def synthetic(n_rows=563, seed=0):
    """A known function with little noise. The consonant column has no part in it."""
    rng = np.random.default_rng(seed)
    x = rng.random((n_rows, 6))
    y = 0.1 + 0.5 * x[:, 0] * x[:, 1] + 0.2 * np.sin(np.pi * x[:, 2]) ** 2 + 0.15 * x[:, 3] * x[:, 4]
    return Ratings(Path("synthetic.csv"), x, y + rng.normal(0, 0.01, n_rows), [])


def write_csv(path, ratings):
    np.savetxt(path, np.c_[ratings.measures, ratings.quality], "%.4f", ",", header=HEADER, comments="")
    return path


def test_optimiser_agrees_with_scipy():
    t = np.linspace(0, 4, 30)
    y = 2.5 * np.exp(-1.3 * t) + 0.5 + np.random.default_rng(0).normal(0, 0.05, len(t))

    def residuals(p):
        return p[0] * np.exp(-p[1] * t) + p[2] - y

    def jacobian(p):
        return np.c_[np.exp(-p[1] * t), -p[0] * t * np.exp(-p[1] * t), np.ones_like(t)]

    start = np.array([1.0, 0.2, 0.0])
    *_, ours = descend(residuals, jacobian, start)
    assert_allclose(ours, least_squares(residuals, start, method="lm", ftol=1e-14).x, atol=1e-6)


def test_with_more_parameters_than_rows_the_optimiser_finds_the_least_norm_solution():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(4, 9)), rng.normal(size=4)
    *_, ours = descend(lambda p: a @ p - b, lambda _: a, np.zeros(9))
    assert_allclose(ours, np.linalg.pinv(a) @ b, atol=1e-8)


def test_jacobian_matches_finite_differences():
    data, rng = synthetic(5), np.random.default_rng(0)
    network = initial_network(data.measures, data.quality, 3, rng)
    parameters = rng.normal(size=len(network.parameters))
    expected = approx_fprime(parameters, lambda p: network.with_parameters(p)(data.measures))
    assert_allclose(network.with_parameters(parameters).jacobian(data.measures), expected, atol=1e-6)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("layers", [3, 5, 10])
def test_every_depth_learns_a_known_function(layers, seed):
    fit = fit_network(synthetic(seed=seed), layers, seed)
    summary = summarise(fit)
    assert summary["test_r"] > 0.97
    assert summary["test_r"] > summary["linear_baseline"]["test_r"] + 0.1
    assert summary["layers"] == layers
    assert summary["rows"] == {"train": 393, "validation": 85, "test": 85}
    assert sorted(np.concatenate(list(fit.split.values()))) == list(range(563))
    assert fit.iterations == fit.best_iteration + 6
    assert summary["validation_mse"] == pytest.approx(min(fit.mse_history["validation"]))
    shares = {name: one["share"] for name, one in summary["contributions"].items()}
    assert shares["consonant"] < 0.02 < shares["vowel"] < shares["naturalness"]


def test_test_rows_have_no_say_in_training():
    data = synthetic(100)
    first = fit_network(data)
    data.quality[first.split["test"]] = 0.5
    assert_allclose(fit_network(data).network.parameters, first.network.parameters)


def test_a_constant_measure_contributes_nothing():
    data = synthetic(100)
    data.measures[:, 3] = 0.7
    tone = summarise(fit_network(data))["contributions"]["tone"]
    assert tone == pytest.approx({"share": 0, "mean_effect": 0, "linear_slope": 0})


def test_a_fit_to_noise_says_so():
    data = synthetic(200)
    assert "chance" not in format_summary(summarise(fit_network(data)))
    np.random.default_rng(0).shuffle(data.quality)
    assert "could be chance" in format_summary(summarise(fit_network(data)))


def test_shapley_values_average_over_every_order():
    rng = np.random.default_rng(0)
    row, background = rng.random(3), rng.random((5, 3))

    def predict(x):
        return x[:, 0] * x[:, 1] + np.sin(x[:, 2] * x[:, 0])

    expected = np.zeros(3)
    for order in permutations(range(3)):
        mixed = background.copy()
        for index in order:
            before = predict(mixed).mean()
            mixed[:, index] = row[index]
            expected[index] += (predict(mixed).mean() - before) / 6
    assert_allclose(shapley_values(predict, row[None], background)[0], expected)


def test_classes_are_equal_fifths():
    edges = [1.0001, 0.8, 0.6, 0.4, 0.2, 0]
    for grade, (above, lowest) in enumerate(pairwise(edges), 1):
        assert quality_class(lowest) == quality_class(above - 0.0001) == grade


def test_a_saved_model_predicts_the_same(tmp_path):
    data = synthetic(60)
    network = fit_network(data).network
    save_network(network, {}, tmp_path / "model")
    assert_allclose(load_network(tmp_path / "model")(data.measures), network(data.measures))


def test_version_1_opens_and_is_a_log_sigmoid_network(tmp_path):
    (tmp_path / "model").write_text(json.dumps(VERSION_1))
    measures = synthetic(9).measures
    assert_allclose(predict_scores(load_network(tmp_path / "model"), measures), expit(4 * measures[:, 0] - 2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(VERSION_1)[:-20], "damaged"),
        (json.dumps(VERSION_1 | {"layers": [[[1], [2]]]}), "damaged"),
        (json.dumps(VERSION_1 | {"layers": []}), "damaged"),
        (json.dumps(VERSION_1 | {"input_mean": [float("nan")] * 6}), "damaged"),
        (json.dumps(VERSION_1 | {"format_version": 2}), "later release"),
        (HEADER, "not a quality model"),
    ],
)
def test_a_bad_model_is_named(tmp_path, text, message):
    (tmp_path / "model").write_text(text)
    with pytest.raises(HwttsError, match=f"model: .*{message}"):
        load_network(tmp_path / "model")


def test_a_spreadsheet_with_the_papers_headings_is_read(tmp_path):
    text = "\ufeffMy ratings\r\n\r\nQuality;Natural;Intell;Comp;Tone;Vowel;Cons\r\n"
    text += "0,7;0,125;50%;0,3;1;0;1\r\n;;;\r\n"
    (tmp_path / "t.csv").write_bytes(text.encode())
    ratings = read_ratings(tmp_path / "t.csv")
    assert ratings.measures.tolist() == [[0.125, 0.5, 0.3, 1, 0, 1]]
    assert ratings.quality.tolist() == [0.7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}\n" + "1,1,1,1,1,1,1\n" * 19, r"too few rows \(19\)"),
        (f"{HEADER}\n" + "1,1,1,1,1,1,1\n" * 50, "quality is 1 in every row"),
        (HEADER.replace("vowel,", "") + "\n1,1,1,1,1,1", "no column called 'vowel'"),
        (f"{HEADER}\n1,1,1,1,1,1,1\n4,1,1,1,1,1,1", "t.csv:3: naturalness is 4, off the scale"),
        (f"{HEADER}\n1,1,1,,1,1,1", "t.csv:2: tone: the number is missing"),
        (f"{HEADER},source\n1,1,1,1,1,1,1,model-labelled", "t.csv:2: .*people's ratings"),
    ],
)
def test_a_bad_table_is_named(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(HwttsError, match=message):
        fit_network(read_ratings(tmp_path / "t.csv"))


def test_commands_fit_draw_and_predict(hwtts, refusal, tmp_path):
    table, model = write_csv(tmp_path / "t.csv", synthetic()), tmp_path / "m.json"
    summary = json.loads(hwtts("quality", "fit", table, "-o", model, "--layers", 5, "--json").stdout)
    assert summary.keys() >= {"iterations", "validation_mse", "train_r", "validation_r", "test_r", "all_r"}
    for plot in ("m-performance.png", "m-regression.png"):
        assert (tmp_path / plot).read_bytes().startswith(b"\x89PNG")

    unseen = synthetic(30, seed=9)
    rows = json.loads(
        hwtts("quality", "predict", model, write_csv(tmp_path / "u.csv", unseen), "--json").stdout
    )
    assert_allclose([row["predicted_score"] for row in rows], unseen.quality, atol=0.06)

    assert "also an input" in refusal("quality", "fit", table, "-o", table)
    assert "3, 5 or 10" in refusal("quality", "fit", table, "-o", model, "--layers", 4)


def test_the_model_and_the_plots_are_written_though_no_one_reads(run_unread, tmp_path):
    run_unread("quality", "fit", write_csv(tmp_path / "t.csv", synthetic(60)), "-o", tmp_path / "m.json")
    assert {path.name for path in tmp_path.glob("m*")} == {"m.json", "m-performance.png", "m-regression.png"}


def test_only_a_file_of_the_same_kind_is_replaced(hwtts, refusal, tmp_path):
    table, model = write_csv(tmp_path / "t.csv", synthetic(60)), tmp_path / "m.json"
    model.write_text(json.dumps(VERSION_1))
    save_network(load_network(model), {}, model)
    for _ in range(2):
        hwtts("quality", "predict", model, table, "-o", tmp_path / "predicted.csv")
    for name, text in [
        ("key.json", '{"format": "hwtts-listening-key"}'),
        ("ratings.csv", f"{HEADER},predicted_score\n"),
    ]:
        (mine := tmp_path / name).write_text(text)
        assert "would be lost" in refusal("quality", "fit", table, "-o", mine)
        assert "would be lost" in refusal("quality", "predict", model, table, "-o", mine)
        assert mine.read_text() == text
