import csv
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwtts import HwttsError
from hwtts.serving.batches.layouts import Layout
from hwtts.serving.batches.rows import BadRow, Row, read_rows


@pytest.fixture(scope="module")
def rows_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")

    def read(text, name="rows.txt", **layout):
        (folder / name).write_bytes(text.encode())
        return read_rows(folder / name, Layout(**layout))

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "a|Hi, Tom.|bdl|1.5\nb|Bye."),
        ("a.txt", "\ufeffa | Hi, Tom. | bdl | 1.5\r\n\r\nb.wav|Bye.|\r\n"),
        ("a.txt", "a\tHi, Tom.\tbdl\t1.5\nb\tBye."),
        ("a.txt", '"a"|"Hi, Tom."|"bdl"|"1.5"\n|||\n"b"|"Bye."'),
        ("a.txt", "My prompts\nText|ID|Rate|Voice\nHi, Tom.|a|1.5|bdl\nBye.|b"),
        ("a.csv", 'id,text,voice,rate\na,"Hi, Tom.",bdl,1.5\nb,Bye.,,'),
        ("a.CSV", "Prompts;;;\r\n;;;\r\nFile name;Text;Voice;Speed;Notes\r\n"
                  "a;Hi, Tom.;bdl;1,5;x\r\nb;Bye.;;;\r\n"),
        ("a.tsv", "id\ttext\tvoice\trate\na\tHi, Tom.\tbdl\t150%\nb\tBye."),
        ("a.jsonl", '{"id": "a", "text": "Hi, Tom.", "voice": "bdl", "rate": 1.5}\n\n'
                    '{"ID": "b", "Text": "Bye.", "rate": null, "extra": [1]}'),
    ],
)  # fmt: skip
def test_every_layout_gives_the_same_rows(rows_of, name, text):
    assert [row[1:] for row in rows_of(text, name)] == [
        ("a", "Hi, Tom.", "bdl", 1.5),
        ("b", "Bye.", None, None),
    ]


def test_plain_lines_are_named_by_their_number(rows_of):
    assert rows_of('Text\n\n"Yes," I said, twice.\n|this one | that one\n') == [
        Row(1, "000001", "Text"),
        Row(3, "000003", '"Yes," I said, twice.'),
        Row(4, "000004", "this one | that one"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Fill in the form.\nName, text, date\nThanks.",
        "a|Hello.\nkey|Prompt\nb|Bye.",
        "Name,Text\nWell, what is it?\nPlease wait, sir.",
        "Text;voice\nBoth will do.",
    ],
)
def test_a_row_that_sounds_like_a_header_is_spoken(rows_of, text):
    assert [row.text for row in rows_of(text)] == [line.rpartition("|")[2] for line in text.split("\n")]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Weather|Rain is due.\nSport|A late goal.", ["Weather"]),
        ("Note\tBring a coat.", ["Note"]),
        ("Wait.\nhome|About us is the menu.\nGo on.", ["home"]),
        ("a|Rain is due.\nclip_2|A late goal.\nLJ001-0003|Bye.", []),
    ],
)
def test_a_word_that_is_taken_for_an_id_is_named(rows_of, capsys, text, named):
    rows_of(text)
    assert re.findall(r"'(\w+)' and any other id", capsys.readouterr().err) == named


def test_ljspeech_metadata_gives_its_normalised_text(rows_of):
    rows = rows_of("a|Rain fell.|Rain fell.\nb|In 1906.|In nineteen oh six.", "metadata.csv")
    assert [row.text for row in rows] == ["Rain fell.", "In nineteen oh six."]


@pytest.mark.parametrize(
    "line",
    ["../up|Hi.", "/tmp/x|Hi.", "a\\b|Hi.", "C:x|Hi.", "..|Hi.", ".hidden|Hi.", "NUL|Hi.", "x" * 300 + "|Hi.",
     "CAFÉ|Hi.", "cafe\u0301|Hi.", "café.wav|Hi.", "000002|Hi.", "a|", "a||", "a|Hi.|bld", "a|Hi.|slt|fast",
     "a|Say yes|say no", "a|5|anna", "a|Mr. Lee|lee", "a|Call 911.|Call",
     pytest.param("a|" + "x" * 50_001, id="long")],
)  # fmt: skip
def test_a_bad_line_spoils_only_itself(rows_of, line):
    assert [type(row) for row in rows_of(f"café|One.\nTwo.\n{line}\nd|Four.\ne|Five.")] == [
        Row,
        Row,
        BadRow,
        Row,
        Row,
    ]


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[1]",
        '{"id": "a"}',
        '{"text": ["a"]}',
        '{"text": "a", "id": "\\ud800"}',
        pytest.param("[" * 9999, id="deep"),
    ],
)
def test_a_bad_json_line_spoils_only_itself(rows_of, line):
    rows = rows_of(f'{{"text": "One."}}\n{line}\n{{"id": 7, "text": 1.50}}', "a.jsonl")
    assert isinstance(rows[1], BadRow)
    assert rows[2] == Row(3, "7", "1.50")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", " \n", "no rows"),
        ("a.csv", "a,Hello.", "no header"),
        ("a.txt", "a;Hi.\nb;Bye.", "no header"),
        ("a.json", '[{"text": "Hi."}]', "JSON Lines"),
    ],
)
def test_a_file_that_is_no_batch_is_refused(rows_of, name, text, message):
    with pytest.raises(HwttsError, match=message):
        rows_of(text, name)


@pytest.mark.parametrize(
    ("name", "text", "layout", "expected"),
    [
        ("a.csv", "Cue,Who,Says\n1,Ida,Good day.", {"text_column": "says"}, [("000002", "Good day.")]),
        ("a.txt", "Cue;Says\nx;Good day.", {"text_column": "Says", "id_column": "cue"}, [("x", "Good day.")]),
        ("a.csv", "a,Text\nb,Back", {"text_column": "2", "id_column": "1"}, [("a", "Text"), ("b", "Back")]),
        ("a.jsonl", '{"text": "No.", "input": "Yes."}', {"text_column": "input"}, [("000001", "Yes.")]),
        ("a.csv", "text\nup|Down, then", {"lines": True}, [("000001", "text"), ("000002", "up|Down, then")]),
        ("a.txt", "a|In 1906.|In nineteen hundred six.\nb|St. Ives|Saint Ives\nc|Bye.|slt", {},
         [("a", "In nineteen hundred six."), ("b", "Saint Ives"), ("c", "Bye.")]),
        ("a.txt", "Take 1|Left | right.\nTake 2|Up.", {}, [("Take 1", "Left | right."), ("Take 2", "Up.")]),
    ],
)  # fmt: skip
def test_columns_that_the_user_or_the_text_settles(rows_of, name, text, layout, expected):
    assert [row[1:3] for row in rows_of(text, name, **layout)] == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Line,Role,Speech\n1,Ida,Good day."),
        ("a.csv", "m1,Text\nm2,Back"),
        ("a.csv", "undo,Undo\nedit,Text\nback,Back"),
        ("a.csv", "noun\npear\ntext\nplum"),
        ("a.csv", "Text, name, and date are needed.\nThank you."),
        ("a.csv", "sentence\nverdict"),
        ("a.txt", "Weather | Rain at noon.\nSport | A late goal."),
        ("a.txt", "Chapter 1 | The start.\nChapter 2 | The end."),
        ("a.txt", "yes|no, he said.\ntrue|false is a flag."),
        ("a.txt", "ls | wc counts the lines."),
        ("a.txt", "Yes|No is the question.\nOn|Off is the switch.\nMind the gap."),
    ],
)
def test_a_file_in_doubt_is_refused_with_a_remedy(rows_of, name, text):
    with pytest.raises(HwttsError, match=r"text_column|Start the file with a header"):
        rows_of(text, name)


@pytest.mark.parametrize("row", ["a,Well, come in.", "a,It is 1,000 miles.", "a,Go, go, go."])
def test_a_comma_never_hands_text_to_another_column(rows_of, row):
    bad, good = rows_of(f'id,text,notes\n{row}\nb,"Well, go.", loud', "a.csv")
    assert "double quotes" in bad.message
    assert good.text == "Well, go."


WORDS = """text Text line id name voice rate input sentence slt bdl rain 7 1,000 yes|no | "so" " it's"""
SENTENCES = st.builds(
    lambda first, rest, end: first + "".join(map("".join, rest)) + end,
    st.sampled_from(["Text", "Name", "Line", "Id", "Voice", "Rain", '"Go']),
    st.lists(st.tuples(st.sampled_from([" ", ", ", "; "]), st.sampled_from(WORDS.split())), max_size=4),
    st.sampled_from(["", ".", "?"]),
)
TEXTS = st.lists(SENTENCES, min_size=1, max_size=5)


def words(text):
    return re.findall(r"\w+", text)


@settings(max_examples=300)
@given(TEXTS, st.integers(0, 5))
def test_plain_lines_are_always_spoken_whole(rows_of, texts, at):
    texts.insert(at, "The rain has stopped.")
    texts.append("We can go.")
    assert rows_of("\n".join(texts)) == [Row(n, f"{n:06}", text) for n, text in enumerate(texts, 1)]


@settings(max_examples=150)
@given(TEXTS, st.sampled_from(",;\t|"), st.permutations(["id", "Text", "notes"]), st.sampled_from([0, 1]))
def test_what_a_csv_writer_wrote_is_spoken_whole(rows_of, texts, separator, header, quoting):
    records = [{"id": f"r{n}", "Text": text, "notes": "Line, two"} for n, text in enumerate(texts)]
    writer = csv.DictWriter(file := io.StringIO(), header, delimiter=separator, quoting=quoting)
    writer.writeheader()
    writer.writerows(records)
    expected = [(record["id"], record["Text"]) for record in records]
    assert [row[1:3] for row in rows_of(file.getvalue(), "a.csv")] == expected
    assert [row[1:3] for row in rows_of("\n".join(map(json.dumps, records)), "a.jsonl")] == expected


@settings(max_examples=400)
@given(
    TEXTS,
    st.sampled_from(["a.txt", "a.csv"]),
    st.sampled_from(
        [
            ("", "r{n}|{text}"), ("", "r{n}|{text}|bdl"), ("", "r{n}|{text}|{text}"), ("", "r{n}\t{text}"),
            ("", "r{n},{text}"), ("id,text\n", "r{n},{text}"), ("id,text,notes\n", "r{n},{text}"),
            ("text;id\n", "{text}"), ("id|text|voice\n", "r{n}|{text}"),
            ("line,who,words\n", "{n},Ida,{text}"),
        ]
    ),
)  # fmt: skip
def test_each_typed_row_is_spoken_whole_or_refused(rows_of, texts, name, form):
    header, template = form
    texts = [text for text in texts if not re.search(r"\| ?(slt|bdl)", text)]  # That is a voice.
    try:
        rows = rows_of(header + "\n".join(template.format(n=n, text=t) for n, t in enumerate(texts)), name)
    except HwttsError:
        return
    by_line = {row.line: row for row in rows}
    for line, text in enumerate(texts, 1 + bool(header)):
        row = by_line[line]
        assert (
            isinstance(row, BadRow)
            or row.voice not in (None, "bdl")
            or set(words(text)) <= set(words(row.text))
        )
