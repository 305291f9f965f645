import json
import os
import pty
import subprocess

import pytest


def test_one_line_out_for_each_line_in(hwtts, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_bytes("\ufeffI owe $2.\r\n\r\n?!\rThe BBC 東京".encode())
    result = hwtts("text", "-f", path)
    assert result.stdout == "i owe two dollars\n\n\nthe b b c\n"
    assert result.stderr == 'line 4: cannot speak "東京", so it is left out\n'


def test_the_words_are_those_that_synth_says(hwtts, tmp_path):
    page = "<style>\np { color: red }\n</style>\n"
    page += "The house cost $5\r\nmillion in *all.\nIt* sold.\n\n```\n# go\n```"
    shown = hwtts("text", input=page).stdout
    assert shown == "\n\n\nthe house cost five million dollars\nin all\nit sold\n\n\ngo\n\n"
    hwtts("synth", "-o", "none", "--timestamps", tmp_path / "a.json", input=page)
    spoken = [word["spoken"] for word in json.loads((tmp_path / "a.json").read_text())]
    assert " ".join(spoken).split() == shown.split()


@pytest.mark.parametrize("arguments", [["2 cats"], ["-t", "2 cats"], ["-f", "-"], []])
def test_every_way_of_giving_text(hwtts, arguments):
    assert hwtts("text", *arguments, input="2 cats\n").stdout == "two cats\n"


def test_an_endless_word_stays_on_its_line(hwtts):
    lines = hwtts("text", "--ssml", f'<sub alias="{"go " * 100}">a\nb</sub>\nstop').stdout.splitlines()
    assert lines == [" ".join(["go"] * 100), "", "stop"]


def test_phones_and_offsets(hwtts):
    assert hwtts("text", "2 cats", "--show", "phones").stdout == "T UW1 | K AE1 T S\n"
    lines = hwtts("text", "Hi\né 2", "--show", "json").stdout.splitlines()
    assert json.loads(lines[1])[1] == {"word": "two", "start": 2, "end": 3, "phones": ["T", "UW1"]}


def test_ssml_is_shown_on_its_own_lines_and_only_with_the_flag(hwtts):
    document = '<speak>\nDial <say-as interpret-as="digits">42</say-as>\n</speak>'
    assert hwtts("text", "--ssml", document).stdout == "\ndial four two\n\n"
    assert hwtts("text", "3 < 5").stdout == "three is less than five\n"


def test_a_lexicon_wins_over_the_rules(hwtts, tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("SQL S IY1 K W AH0 L\n")
    output = hwtts("text", "see SQL", "--lexicon", path, "--show", "phones").stdout
    assert output == "S IY1 | S IY1 K W AH0 L\n"


def test_a_line_is_answered_before_the_pipe_closes(hwtts_path):
    with subprocess.Popen(
        [hwtts_path, "text"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        process.stdin.write(b"1 hen\n")
        assert process.stdout.readline() == b"one hen\n"
        process.stdin.write(b"It laid 2.\n")
        assert process.stdout.readline() == b"it laid two\n"


def test_a_file_s_name_is_not_taken_for_text(hwtts, refusal, tmp_path):
    (tmp_path / "notes.txt").write_text("Hello")
    assert "Use -f" in refusal("text", "notes.txt", cwd=tmp_path)
    assert hwtts("text", "-t", "notes.txt", cwd=tmp_path).stdout == "notes dot t x t\n"


def test_no_text_on_a_terminal_is_refused_at_once(refusal):
    ours, theirs = pty.openpty()
    try:
        assert "there is no text" in refusal("text", stdin=theirs, timeout=60)
    finally:
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_other_encodings_are_refused(refusal, tmp_path, encoding):
    path = tmp_path / "notes.txt"
    path.write_text("A café.", encoding=encoding)
    assert "not UTF-8" in refusal("text", "-f", path)


def test_a_missing_file_and_two_texts_are_refused(refusal, tmp_path):
    assert "cannot read it" in refusal("text", "-f", tmp_path / "none.txt")
    assert "more than once" in refusal("text", "one", "-t", "two")
