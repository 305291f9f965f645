"""Which part of each row of a batch file is its text. Where that is in doubt, the user is asked."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hwtts import tables
from hwtts.errors import HwttsError, option_name
from hwtts.frontend.pipeline import Frontend
from hwtts.progress import say
from hwtts.synthesis.voices.bundled import bundled_voices

_TEXT = {"text": ("text", "sentence", "transcript")}
_OTHERS = {"id": ("id", "file", "filename", "name", "key"), "voice": ("voice",), "rate": ("rate", "speed")}
_TABLE_EXTENSIONS = (".csv", ".tsv", ".psv")
_JSON_EXTENSIONS = (".jsonl", ".ndjson", ".json")

# How rows begin that no sentence would: "gap|", "gap |", "Take 1|", "gap<tab>" and "gap,Mind".
_ID_AND_PIPE = re.compile(r"[^\s|]*\||(?:[a-z][^\s|]*|[^\s|]*\d) +\||[^\s|]+ [^\s|]*\d\|")
_ID_AND_TAB = re.compile(r"[\w.-]*\w\t")
_ID_AND_COMMA = re.compile(r'[\w.-]+[,;]"?[^\W\d]')
_ID_OR_HEADLINE = re.compile(r"[\w .-]+\| *[^a-z ]")  # "Main menu | Press one."
_ID_AMONG_SENTENCES = re.compile(r"\||[a-z\d][\w.-]*\|[^a-z\d\s|]")  # "gap|Mind", but not "yes|no".
# An id that could as well be the first word of the text, and a sentence that goes on after one.
_WORD_AS_ID = re.compile(r"([^\W\d_]{2,}(?: \d+)?) *[|\t]")
_SENTENCE_GOES_ON = re.compile(rf"{_WORD_AS_ID.pattern} *[a-z]+\b[^|]*[.?!]$")

Lines = Sequence[tuple[int, str]]  # Those that are not blank, with their numbers.


class Layout(NamedTuple):
    """What the user says about the file. A column is a name in its header, or a number if it has none."""

    text_column: str | None = None
    id_column: str | None = None
    lines: bool = False  # Each line is text, whatever it holds.


def split_batch(path: Path, lines: Sequence[str], layout: Layout) -> Iterator[tables.Row]:
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    given = {"text": layout.text_column, "id": layout.id_column}
    chosen = {name: column for name, column in given.items() if column}
    if layout.lines and chosen:
        raise HwttsError(f"{option_name('lines', True)} reads no columns. Leave it out, or name none.")
    if layout.lines or not filled:
        return (tables.Row(number, {"text": line}) for number, line in filled)
    columns = _TEXT | _OTHERS | {name: (column,) for name, column in chosen.items()}
    if path.suffix.lower() in _JSON_EXTENSIONS or re.match(r'\{\s*"[^"]*"\s*:', filled[0][1]):
        if filled[0][1].startswith("["):
            raise HwttsError(f"{path}: this is a JSON array. Write JSON Lines: one object on each line.")
        return (tables.json_row(number, tables.parse_json(line), columns) for number, line in filled)
    if any(map(str.isdecimal, chosen.values())):
        return _table_rows(lines, _numbered_columns(path, filled, chosen))
    is_table = bool(chosen) or path.suffix.lower() in _TABLE_EXTENSIONS
    required = {name: columns[name] for name in ("text", *chosen)}
    header = tables.find_header(lines, required, columns)
    if header and (chosen or _is_header(header, filled, is_table)):
        for number in tables.check_header(path, lines, header):
            say(f"{path}:{number}: this is above the header, so it is taken for a title and not spoken.")
        return _table_rows(lines, header)
    if chosen:
        raise HwttsError(
            f"{path}: no header has {' and '.join(repr(names[0]) for names in required.values())}. "
            f"The first row is {filled[0][1][:80]!r}. Give names from it, or numbers from 1."
        )
    return _headless_rows(path, lines, [each for each in filled if each[1].strip("| ")], is_table)


def _is_header(header: tables.Header, filled: Lines, is_table: bool) -> bool:
    """A row that only happens to say "Text" or "Name, text, date" is there to be spoken."""
    *above, line = (line for number, line in filled if number <= header.line)
    below = [line for number, line in filled if number > header.line]
    first = tables.split_line(below[0], header.separator) if below else []
    for name, cell in zip(header.cells, first, strict=False):
        if re.search(r"\d", name) and re.sub(r"\d+", "", name) == re.sub(r"\d+", "", cell):  # a1, then a2
            return False
    has_id_rows = any(_ID_AND_PIPE.match(row.rstrip("|")) for row in above)
    is_alone = len(header.positions) == 1
    if has_id_rows or re.search("[|\t;,]" if is_alone else "[|\t]", "".join(header.cells)):
        return False
    is_spaced, has_stop = bool(re.search("[,;] ", line)), line.endswith((".", "?", "!"))
    if is_table:
        is_named = not is_alone or header.cells[header.positions["text"]].casefold() == "text"
        return is_named and not (is_spaced and has_stop)
    if is_alone or is_spaced or has_stop:
        return False
    is_mark_of_prose = header.separator in ",;"
    if above and is_mark_of_prose:
        return False
    divider = re.compile(re.escape(header.separator) + ("(?! )" if is_mark_of_prose else ""))
    return _most(divider.search, below) if below else not above


def _most(is_so: Callable[[str], object], lines: Sequence[str]) -> bool:
    return 2 * sum(bool(is_so(line)) for line in lines) > len(lines)


def _numbered_columns(path: Path, filled: Lines, chosen: dict[str, str]) -> tables.Header:
    """The table is as wide as its narrowest full row, so that a stray separator shows as a cell too many."""
    if "text" not in chosen or not all(re.fullmatch("[1-9][0-9]?", column) for column in chosen.values()):
        raise HwttsError(f"give {option_name('text_column')} and any other column as numbers from 1.")
    positions = {name: int(column) - 1 for name, column in chosen.items()}
    separator = max(tables.SEPARATORS, key=lambda mark: sum(mark in line for _, line in filled))
    widths = [len(cells) for _, cells in tables.split_rows([line for _, line in filled], separator)]
    if not (widths := [width for width in widths if width > max(positions.values())]):
        raise HwttsError(f"{path}: no row has {max(positions.values()) + 1} cells. Give a lower column.")
    return tables.Header(0, separator, [""] * min(widths), positions)


def _table_rows(lines: Sequence[str], header: tables.Header) -> Iterator[tables.Row]:
    """A comma in unquoted text may hand the rest of it to the next column, with no cell too many."""
    mark = header.separator
    is_spaced = header.line > 0 and f"{mark} " in lines[header.line - 1]
    is_checked = header.positions.get("voice") == header.positions["text"] + 1  # No text passes for a voice.
    for row in tables.named_rows(lines, header):
        text = row.cells["text"]
        if mark in ",;" and text and not is_checked:
            rest = lines[row.line - 1].partition(text + mark)[2]
            is_clause = re.match(r" +[^ ,;]", rest) and not (is_spaced and text.endswith((".", "?", "!")))
            if is_clause or (text[-1].isdigit() and re.match(r"\d{3}\b", rest)):
                fault = f"the text may go on after {text[-30:]!r}. Put double quotes around it."
                row = row._replace(fault=fault)
        yield row


def _headless_rows(path: Path, lines: Sequence[str], filled: Lines, is_table: bool) -> Iterator[tables.Row]:
    texts = [line for _, line in filled]
    has_tabs = all(map(_ID_AND_TAB.match, texts))
    has_ids = has_tabs or _most(_ID_AND_PIPE.match, texts)
    if has_ids and not _are_sentences(texts):
        _name_word_ids(path, filled)
        return _id_rows(lines, "\t" if has_tabs else "|")
    is_in_doubt = any(all(map(start.match, texts)) for start in (_ID_OR_HEADLINE, _ID_AND_COMMA))
    if has_ids or is_table or (is_in_doubt and len(texts) > 1):
        raise HwttsError(
            f"{path}: cannot tell which column to speak, as no header has one called 'text'. The first row "
            f"is {texts[0][:80]!r}. Give {option_name('text_column')} with the column's name, or its number "
            f"if there is no header, or {option_name('lines', True)} to speak each line whole."
        )
    _name_word_ids(path, [(number, line) for number, line in filled if _ID_AMONG_SENTENCES.match(line)])
    return _sentences(path, filled)


def _are_sentences(texts: Sequence[str]) -> bool:
    """Whether lines that seem to have ids are prose: "yes|no, he said.", or "On|Off" among plain lines."""
    if _most(_SENTENCE_GOES_ON.match, texts):
        return True
    has_plain_line = not all("|" in line or "\t" in line for line in texts)
    return has_plain_line and _most(lambda line: line[0].isupper() and _WORD_AS_ID.match(line), texts)


def _name_word_ids(path: Path, filled: Lines) -> None:
    """Says once that words go unspoken. An id such as "a" or "clip_1" is no word."""
    for number, line in filled:
        if word := _WORD_AS_ID.match(line):
            say(
                f"{path}:{number}: {word[1][:40]!r} and any other id only names a file, and is not spoken. "
                f"To speak each line whole, give {option_name('lines', True)}."
            )
            return


def _sentences(path: Path, filled: Lines) -> Iterator[tables.Row]:
    for number, line in filled:
        if _ID_AMONG_SENTENCES.match(line):
            yield _id_row(number, tables.split_line(line, "|"), line)
            continue
        if "|" in line:
            say(f"{path}:{number}: the file is read as plain lines, so this one is spoken with its |.")
        yield tables.Row(number, {"text": line})


def _id_rows(lines: Sequence[str], separator: str) -> Iterator[tables.Row]:
    for number, cells in tables.split_rows(lines, separator):
        if separator in lines[number - 1]:
            yield _id_row(number, cells, lines[number - 1].strip() if separator == "|" else "")
        else:
            yield tables.Row(number, {"text": cells[0]})


def _id_row(number: int, cells: Sequence[str], line: str) -> tables.Row:
    """`id|text|voice|rate`, LJSpeech's `id|text|normalised text`, or an id and text that holds " | "."""
    name, text, third, rate = (tables.cell_at(cells, at) for at in range(4))
    is_voice = not third or third.lower().endswith(".voice") or third.lower() in bundled_voices()
    if is_voice and len(cells) <= 4:
        return tables.Row(number, {"id": name, "text": text, "voice": third, "rate": rate})
    before, _, rest = line.partition("|")
    if rest and (not name or (before == name and rest.count("|") == rest.count(" | "))):
        return tables.Row(number, {"id": name, "text": rest.strip()})
    if len(cells) == 3 and (text == third or _is_normalised(text, third)):
        return tables.Row(number, {"id": name, "text": third})
    remedy = f"Correct it, put double quotes around the text, or give {option_name('text_column')}."
    return tables.Row(number, {}, f"{third[:40]!r} is neither a voice nor the text written out. {remedy}")


def _is_normalised(written: str, other: str) -> bool:
    """Whether `other` differs only in how it writes numbers, signs and abbreviations."""
    if len(other.split()) < len(written.split()):
        return False
    words, others = (
        {word.text for word in Frontend().read_transcript(text[:1000], report=lambda _: None)}
        for text in (written, other)
    )
    plain = words & set(re.findall(r"[a-z']+", written.lower()))
    return bool(words & others) and len(plain - others) <= len(plain) // 5
