import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwtts.errors import HwttsError
from hwtts.tables import Row, parse_number, read_table, write_table

REQUIRED = {"name": ["name", "file name"], "text": ["text", "sentence"]}
OPTIONAL = {"speed": ["speed"]}
CLEAN = [{"name": "a", "text": "Hail, then sun."}, {"name": "b", "text": 'Say "when".'}]


@pytest.fixture
def table(tmp_path):
    def read(content, required=REQUIRED, optional=OPTIONAL):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, required, optional)

    return read


@pytest.mark.parametrize(
    "content",
    [
        'name,text\na,"Hail, then sun."\nb,"Say ""when""."\n',
        '\ufeffname,text\r\na,"Hail, then sun."\r\nb,"Say ""when""."',
        'name;text\ra;Hail, then sun.\rb;"Say ""when""."\r',
        'name\ttext\na\tHail, then sun.\nb\tSay "when".\n',
        'name|text\na|Hail, then sun.\nb|Say "when".\n',
        'sep=;\nname;text\na;Hail, then sun.\nb;Say "when".\n',
        'Prompts, spring;;\n;;\nFile_Name;Sentence;\n\na;Hail, then sun.;\n;;\nb;Say "when".;;\n',
        ' NAME , Text \n a , "Hail, then sun." \n "b" , "Say ""when""." \n',
        ',text,notes,name\n0,"Hail, then sun.",fine,a\n1,Say "when".,,b\n',
        'name,text\na,"Hail, then sun."\n\ufeffname,text\nb,Say "when".\n',
    ],
)
def test_every_way_of_saving_gives_the_same_cells(table, content):
    assert [row.cells for row in table(content)] == CLEAN


def test_rows_know_their_lines_and_short_rows_are_filled(table):
    assert table('Title\n\nname,text,speed\na,"Two\nlines",2\n\nb\n') == [
        Row(4, {"name": "a", "text": "Two\nlines", "speed": "2"}),
        Row(7, {"name": "b", "text": "", "speed": ""}),
    ]


@pytest.mark.parametrize("separator", "\t|")
def test_a_typed_quotation_swallows_no_rows(table, separator):
    content = 'name|text\na|"Wait here.\nb|I will be back."\nc|"No," she said.\nd|"Open\n'
    texts = [row.cells["text"] for row in table(content.replace("|", separator))]
    assert texts == ['"Wait here.', 'I will be back."', '"No," she said.', '"Open']


def test_a_quote_that_never_closes_is_text(table):
    assert len(table('name,text\na,"Go\n' + "b,Go on.\n" * 30_000)) == 30_001


def test_one_column_keeps_its_commas(table):
    rows = table('Text\nOne, two; three\n"Four, five"\nText\n', {"text": ["text"]})
    assert [row.cells["text"] for row in rows] == ["One, two; three", "Four, five", "Text"]


def test_a_title_that_names_one_column_is_not_the_header(table):
    assert table("Text\nspeed,text\n2,Go\n", {"text": ["text"]}) == [Row(3, {"text": "Go", "speed": "2"})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,text\na,Hail, then sun.\n", r"table.csv:2: the row has 3 cells.*double quotes"),
        ("name,words\na,b\n", r"table.csv:1: .*no column called 'text'"),
        ("a,Hail\n", "no header row.*name,text"),
        ("\n \n", "no header row"),
        ("name,text,Text\n", "two columns are called 'text'"),
        ("name,text\na,café\n".encode("cp1252"), "UTF-8"),
        ("a,Hail\nname,text\nb,Sun\n", "table.csv:1: this row is above .* header"),
    ],
)
def test_refusals_name_the_cause(table, content, message):
    with pytest.raises(HwttsError, match=message):
        table(content)


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "3": 3, " 3.5 ": 3.5, "3,5": 3.5, "0,125": 0.125, "1.234": 1.234, "−2": -2, "+.5": 0.5, "120%": 1.2,
        "12,5 %": 0.125, "1,234.5": 1234.5, "1.234,5": 1234.5, "1\u00a0234,5": 1234.5, "1,234,567": 1234567,
        "1.5E+02": 150, "1,5E-01": 0.15, "'4": 4,
    }.items(),
)  # fmt: skip
def test_numbers(cell, value):
    assert parse_number(cell, "t:1") == pytest.approx(value)


@pytest.mark.parametrize("cell", ["", "fast", "nan", "inf", "1e999", "1_0", "1,234", "1,2,3", "4 5", "#N/A"])
def test_other_cells_are_refused_by_place(cell):
    with pytest.raises(HwttsError, match=r"^t:1: "):
        parse_number(cell, "t:1")


def test_text_never_becomes_a_formula_and_numbers_stay_numbers(tmp_path):
    write_table(tmp_path / "t.csv", ["=h"], [["=1+1"], [" @a"], ["-b"], ["+c"], [-1.5], ["'tis"]])
    with (tmp_path / "t.csv").open() as file:
        assert [row[0] for row in csv.reader(file)] == ["'=h", "'=1+1", "' @a", "'-b", "'+c", "-1.5", "'tis"]


@given(
    texts=st.lists(st.text("=+-@'\" ,;|\n1aé", max_size=6), max_size=4),
    suffix=st.sampled_from(["csv", "tsv"]),
)
def test_what_is_written_is_read_back(tmp_path_factory, texts, suffix):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"
    write_table(path, ["name", "text"], enumerate(texts))
    assert [row.cells["text"] for row in read_table(path, REQUIRED, {})] == [text.strip() for text in texts]
