"""Algebra in plain text, where a letter is a variable and not a unit, a word or part of a code."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hwtts.frontend.pronunciation.dictionary import is_common
from hwtts.frontend.reading import numbers
from hwtts.frontend.reading.cursor import Cursor, spell
from hwtts.frontend.reading.rules import fractions, sign_names
from hwtts.frontend.reading.rules.unit_names import NAMES as UNITS
from hwtts.frontend.reading.vocabulary import FUNCTION_WORDS, may_be_noun, table

_FUNCTIONS = table(
    """sin=sine, cos=cosine, tan=tangent, cot=cotangent, sinh=hyperbolic sine, cosh=hyperbolic cosine,
    tanh=hyperbolic tangent, arcsin=arc sine, arccos=arc cosine, arctan=arc tangent, log=log,
    ln=the natural log, sqrt|√=the square root of, exp=the exponential, abs=the absolute value, lim=the limit,
    det=the determinant, max=max, min=min, gcd=G C D"""
)
_OPERATORS = sign_names.NAMES | table("-|–=minus, *|·|∙=times, /=over, ^|**=to the power of, mod|%=mod")
_TOKEN = re.compile(
    rf"""(?P<function>(?:{"|".join(_FUNCTIONS)})(?![a-z]) | √)
    | (?P<operator>[<>!=]= | \*\*(?![ ]?[23]\b) | [-–+*/=<>≤≥≠≈≡∝±×÷·∙∈∉](?![=>])
        | mod\b | %(?=[ ]\w)(?<=[ ]%))
    | (?P<power>[ ]?(?:\^|\*\*)[ ]?(?:-?\d+(?![\w(]|\.\d)|\(-?\d+\)) | ⁻?[⁰¹²³⁴-⁹]+)
    | (?P<raised>\^) | (?P<subscript>_(?:\d+|[a-z]\b|\{{\w+\}})) | (?P<prime>'{{1,2}}(?=[(]|[ ]?[-+=]))
    | (?P<factorial>!(?=[ ]?[=/*×)(]|[ ][-+]))
    | (?P<fraction>\d\d?/\d\d?(?![\d^²³!]|\.\d))
    | (?P<number>(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?(?!\d)|\.\d+)
    | (?P<letters>[A-Za-z]+(?!['.][a-z])(?![A-Za-z])) | (?P<greek>[Α-ω∞])
    | (?P<open>[(\[]) | (?P<close>[)\]]) | (?P<bar>\|) | (?P<comma>,)""",
    re.VERBOSE,
)
_OPERANDS = ("fraction", "number", "letters", "greek")
_POSTFIXES = ("power", "subscript", "prime", "factorial")
_BEGINNINGS = (*_OPERANDS, "function", "open", "bar")
_NAMES_OF_FUNCTIONS = tuple("fghtyFGHOPTΘΩ")
# Without one of these, letters with hyphens or slashes between them are more likely a name: "A/B", "K-12".
_CERTAIN = re.compile(
    r"[=<>≤≥≠≈≡∝∈^²³√*·×÷]|[\w)] ?\+ ?[\w(]|\b[a-z]_"
    r"|\b[nxyz] ?- ?\d|\d[xyz] ?- ?\d|\b[xyz]\d? ?- ?[xyz]\d?\b|[a-z] - [a-z\d]*[a-z]\b|- ?\w+\)\("  # Minus.
    r"|[a-z]{2}\d*\((?!s\))|\b[fghOP]'*\(|\b(?:sin|cos|tan|log|ln)\d* "  # A function.
)
_ORDINAL = re.compile(r"\(?[\w +-]+\)-?(?:st|nd|rd|th)\b")  # The (n+1)th.
_LONGEST = 200  # Characters.


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def formula(cursor: Cursor) -> bool:
    tokens = _whole_expression(cursor)
    written = cursor.text[cursor.position : tokens[-1].end] if tokens else ""
    if _ORDINAL.match(cursor.text, cursor.position):
        return False
    if len(tokens) < 2 or not _CERTAIN.search(written) or not _has_variable(tokens):
        return False
    # The other rules know more about a last number: its unit, or that it is a percentage or a time.
    if _is_measure(tokens):
        tokens = tokens[: max(at for at, token in enumerate(tokens) if token.kind == "operator") + 1]
    is_in_bars = False
    for index, token in enumerate(tokens):
        cursor.skip(token.start)
        if token.kind == "bar" and not _is_condition(tokens[:index]):
            is_in_bars = not is_in_bars
            spoken = "the absolute value of" if is_in_bars else ","
        else:
            spoken = _spoken(token, tokens[:index], tokens[index + 1 :])
        if cursor.previous in ("the", "is"):
            spoken = spoken.removeprefix(f"{cursor.previous} ")
        cursor.say(spoken, token.end, "sign" if token.kind == "operator" else "number")
    return True


def _tokens(cursor: Cursor) -> Iterator[_Token]:
    position = cursor.position
    while position < cursor.position + _LONGEST and (found := _TOKEN.match(cursor.text, position)):
        yield _Token(found.lastgroup or "", found[0], position, found.end())
        position = found.end()
        if cursor.text.startswith(" ", position) and not _TOKEN.match(cursor.text, position):
            position += 1


def _whole_expression(cursor: Cursor) -> list[_Token]:
    """The longest run of tokens at the cursor that ends in an operand, with its brackets closed."""
    tokens: list[_Token] = []
    depth = n_bars = n_whole = 0
    for token in _tokens(cursor):
        if not _may_follow(cursor, token, tokens[-1] if tokens else None, is_nested=depth > 0):
            break
        if token.kind == "bar" and not _is_condition(tokens):
            n_bars += 1
        depth += {"open": 1, "close": -1}.get(token.kind, 0)
        if depth < 0:
            break
        tokens.append(token)
        if depth == 0 and n_bars % 2 == 0 and token.kind in (*_OPERANDS, *_POSTFIXES, "close", "bar"):
            n_whole = len(tokens)
    return tokens[:n_whole]


def _may_follow(cursor: Cursor, token: _Token, last: _Token | None, is_nested: bool) -> bool:
    if token.kind == "letters" and not _are_variables(cursor, token, last):
        return False
    if last is None or last.kind in ("operator", "raised", "open", "comma"):
        is_unary = token.text in ("-", "+", "±") and not cursor.text.startswith(" ", token.end)
        is_times = cursor.kind in ("number", "unit") and re.match(r"[xX] ?\d", cursor.after(token.start))
        if last is None and (cursor.before(1).isalnum() or is_times):
            return False
        return token.kind in _BEGINNINGS or (is_unary and not (last and last.text == token.text == "+"))
    is_tight = token.start == last.end
    if last.kind == "function":
        return token.kind in (*_BEGINNINGS, "power", "subscript")
    if token.kind == "operator":  # Not so the signs of "a -5" and "a <1% chance".
        return token.text == "=" or is_tight != cursor.text.startswith(" ", token.end)
    if token.kind == "comma":
        return is_nested
    if token.kind == "number" and last.text in ("x", "X") and cursor.text[last.start - 1].isdigit():
        return False  # 2x4.
    is_argument = re.search(r"(?:sin|cos|tan|log)[\d_²³^]+ $", cursor.text[last.start - 5 : token.start])
    return (
        is_tight
        or bool(is_argument)
        or (token.kind == "function" and token.text in ("log", "ln", "sin", "cos"))
    )


def _are_variables(cursor: Cursor, token: _Token, last: _Token | None) -> bool:
    """A letter, or a product such as the "ac" of "4ac", as against a word."""
    letters, after = token.text, cursor.after(token.end, 3)
    if len(letters) == 1:
        return letters not in ("a", "A", "I") or not (
            after[:1] == " " and may_be_noun(cursor.word_after(token.end))
        )
    if letters == "pi":
        return True
    if len(letters) > 3 or letters.istitle():
        return False
    if (last and last.kind in ("number", "greek") and last.end == token.start) or after.startswith(
        ("^", "²", "³")
    ):
        return True
    follows_operator = last is not None and last.kind == "operator"
    precedes_operator = bool(re.match(r" ?[+=]| - ", after))
    if follows_operator and precedes_operator:
        return len(letters) == 2 or not is_common(letters.lower())
    is_word = letters in FUNCTION_WORDS or (len(letters) == 3 and is_common(letters.lower()))
    is_last = not re.match(" [a-z]{2}", after) or cursor.word_after(token.end) in FUNCTION_WORDS
    return not is_word and (
        precedes_operator or (follows_operator and is_last and letters.islower()) or "nR" in letters
    )


def _has_variable(tokens: list[_Token]) -> bool:
    """Not so "5m + 3m" or "10k + 2k", whose letters are units."""
    if any(token.kind == "close" and following.kind == "open" for token, following in pairwise(tokens)):
        return True
    for last, token in zip([None, *tokens], tokens, strict=False):
        has_number = last is not None and (last.kind in ("number", "fraction") or last.text == "/")
        is_unit = token.text in UNITS or token.text in ("k", "M")
        if token.kind in ("greek", "function") or (
            token.kind == "letters" and len(token.text) == 1 and not (has_number and is_unit)
        ):
            return True
        if (
            token.kind == "letters"
            and not has_number
            and not is_unit
            and token.text.islower()
            and len(token.text) == 2
        ):
            return True
    return False


def _is_measure(tokens: list[_Token]) -> bool:
    """Whether it ends in a number after an operator, or in a number and its unit after an equals sign."""
    kinds = [token.kind for token in tokens[-3:]]
    if kinds[-2:] in (["operator", "number"], ["operator", "fraction"]):
        return True
    is_unit = tokens[-1].text in UNITS and tokens[-1].text not in ("c", "d", "t", "v", "w", "h", "l", "ac")
    return kinds == ["operator", "number", "letters"] and tokens[-3].text in "=≈<>≤≥" and is_unit


def _is_condition(before: list[_Token]) -> bool:
    """Whether a bar that comes next is that of P(A|B)."""
    return [token.text for token in before[-3:-1]] in (["P", "("], ["p", "("])


def _spoken(token: _Token, before: list[_Token], after: list[_Token]) -> str:
    last = before[-1] if before else _Token("", "", 0, 0)
    match token.kind:
        case "operator":
            is_spaced = last.end < token.start
            return "divided by" if token.text == "/" and is_spaced else _OPERATORS[token.text]
        case "function":
            return _FUNCTIONS[token.text]
        case "power":
            return numbers.power(unicodedata.normalize("NFKC", token.text).strip("^*() "))
        case "raised":
            return "to the power of"
        case "subscript" | "number" if last.text == "log" and (
            token.kind == "subscript" or last.end == token.start
        ):
            return f"base {_index(token)}"
        case "subscript":
            return f"sub {_index(token)}"
        case "prime":
            return "prime" if token.text == "'" else "double prime"
        case "factorial":
            return "factorial"
        case "fraction":
            top, bottom = token.text.split("/")
            return fractions.name(top, bottom)
        case "number":
            return numbers.decimal(token.text)
        case "letters":
            return "pi" if token.text == "pi" else spell(token.text)
        case "greek":
            return sign_names.NAMES.get(token.text) or sign_names.greek(token.text)
        case "open":
            return _opening(before, after)
        case "bar":
            return "given"
    is_short = token.kind == "close" and len(before) > 1 and before[-2].kind == "open"  # f(x).
    return "" if is_short else ","


def _index(token: _Token) -> str:
    index = token.text.strip("_{}")
    return numbers.cardinal(index) if index.isdigit() else numbers.characters(index)


def _opening(before: list[_Token], after: list[_Token]) -> str:
    """A bracket follows a function or a factor. Pauses tell what it holds."""
    named = [token for token in before[-3:] if token.kind not in ("power", "prime", "subscript")]
    if not before or before[-1].kind in ("operator", "raised", "open", "comma", "bar"):
        return ","
    if named and named[-1].text in ("sqrt", "√"):
        return ""
    is_logarithm = len(before) > 1 and before[-2].text == "log" and before[-2].end == before[-1].start
    is_function = bool(named) and (named[-1].kind == "function" or named[-1].text in _NAMES_OF_FUNCTIONS)
    holds_one = len(after) > 1 and after[1].kind in ("close", "comma")
    return (
        "of"
        if is_function or is_logarithm or (holds_one and named and named[-1].kind in ("letters", "greek"))
        else "times ,"
    )
