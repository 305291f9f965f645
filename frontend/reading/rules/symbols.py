"""Signs that stand for words, Greek letters, and whatever cannot be spoken."""

import re
import unicodedata

from hwtts.frontend.reading import numbers
from hwtts.frontend.reading.cues import EQUATION, cue
from hwtts.frontend.reading.cursor import Cursor
from hwtts.frontend.reading.rules.dashes import is_blood_group
from hwtts.frontend.reading.vocabulary import (
    CURRENCY_SIGNS,
    PERIODS,
    PREPOSITIONS,
    may_be_noun,
    table,
    word_set,
)

_NAMES = table(
    """&=and, %=percent, ‰=per mille, @=at, +=plus, ++=plus plus, ±|+/-|+-=plus or minus, ∓=minus or plus,
    ×|✕|⋅=times, ÷=divided by, <=is less than, >=is greater than, ≤|⩽|≦=is less than or equal to,
    ≥|⩾|≧=is greater than or equal to, ≠=is not equal to, ≈|≃|≅=is approximately, ≡=is equivalent to,
    ∝=is proportional to, √=the square root of, ∛=the cube root of, ∞=infinity, ∑=the sum of,
    ∏=the product of, ∫=the integral of, ∂=partial, ∆=delta, ∇=del, ∈=is in, ∉=is not in, ⊂|⊆=is a subset of,
    ⊃|⊇=is a superset of, ≪=is much less than, ≫=is much greater than, ∥=is parallel to, ∪=union,
    ∩=intersection, ∅=the empty set, ∀=for all, ∃=there exists, ∴=therefore, ¬=not, ∧|&&=and, ∨=or, ∠=angle,
    ⊥=is perpendicular to, →|⟶|➔|➜=to, ⇒=implies, ↔|⇔=to and from, §=section, §§=sections, ¶=paragraph,
    ©=copyright, °|º=degrees, ♯=sharp, ♭=flat, ♀=female, ♂=male, ¢=cents, ⌘=command, ⌥=option, ⇧=shift"""
) | {"=": "equals", "==": "equals", "===": "equals", "=>": "to", "||": "or"}
_NAMES |= {"<=": _NAMES["≤"], ">=": _NAMES["≥"], "~=": _NAMES["≈"]}
# With no quantity on the left, a comparison is an adverb: "in <5 minutes".
_BOUNDS = table("<=less than, >=more than, ≤=at most, ≥=at least, ≈=approximately, ~=about")
_BOUNDS |= {"<=": "at most", ">=": "at least"}
_SIGN = re.compile(r"\+/-|\+-|[<>~]=|=>|(.)\1*", re.DOTALL)
_POWER = re.compile(r"(?:\^|\*\*) ?\(?(-?\d+(?!\.?\d))\)?|[⁻⁺]?[⁰¹²³⁴-⁹]+")
_SILENT = word_set("® ™ ℠ † ‡ ` _ \\ ¿ ¡ ← ↑ ↓ ↩ ¨ ¯ ¦ ✓ ✔ ✗ ✘ ☐ ☑ ☒ ★ ☆ ⁻ ⁺")
_SEPARATORS = "|•·‣◦▪●○■"
_KEYS = cue("press dial hit")
_RELATIONS = cue("= < > ≤ ≥")
_COPULAS = ("is", "are", "was", "were", "be")
_BOUNDED = word_set("cost costs take takes took weigh weighs has have had need needs")
_SIZE = r" ?[\d.]+ ?(?:[cm]?m|f[eo]*t|in|inches|px|pixels|meters|grid|matrix|cards?)\b"
_GREEK = re.compile(r"[Α-ω](?![Ͱ-Ͽἀ-῿])")


def symbol(cursor: Cursor) -> bool:
    text, start = cursor.text, cursor.position
    if power := cursor.match(_POWER):
        return _power(cursor, power)
    if cursor.match(_GREEK) and (name := unicodedata.name(text[start], "").split()[-1:]):
        return cursor.say(name[0].lower().replace("lamda", "lambda"), start + 1, "number")
    found = _SIGN.match(text, start)
    assert found
    sign, end = found[0], found.end()
    spoken = _by_context(cursor, sign, end)
    if spoken is None:
        spoken = _NAMES.get(sign)
    if spoken is not None:
        return cursor.say(spoken, end, "sign") if spoken else cursor.skip(end)
    if sign[0] in _SEPARATORS:
        cursor.punctuate(",")
    elif sign[0].isalpha() or not (
        sign.isascii() or sign[0] in _SILENT or sign[0] in _NAMES or _is_decoration(sign[0])
    ):
        return _unspeakable(cursor)
    return cursor.skip(end)


def _by_context(cursor: Cursor, sign: str, end: int) -> str | None:
    """Nothing for a sign that is silent here, and None for one that has its usual name."""
    before, after, following = cursor.before(1), cursor.after(end, 2).strip()[:1], cursor.word_after(end)
    if sign in _BOUNDS and (spoken := _comparison(cursor, sign, end)) is not None:
        return spoken
    match sign:
        case "/":
            return _slash(cursor, end)
        case "=" | "==" | "===" if not after or (
            len(sign) > 1 and not cursor.words
        ):  # A rule under a heading.
            return "" if len(sign) > 1 else None
        case "*" | "**" | "·" | "∙" if _has_operand(cursor) and (
            after.isdigit() or after == "(" or len(following) == 1
        ):
            return "to the power of" if sign == "**" else "times"
        case "*" if cursor.previous == "the" or cursor.follows(_KEYS, 4):
            return "star"
        case "*" if before == " " and cursor.after(end, 1) == " ":
            return "times"
        case "#" if re.fullmatch("[A-G]", cursor.word_before()) and before != " ":
            return "sharp"
        case "#":
            return "number" if after.isdigit() or following == "of" else "pound" if cursor.words else ""
        case "^" if cursor.words and after:
            return "to the power of"
        case "×" if cursor.kind == "unit" or (cursor.kind == "number" and re.match(_SIZE, cursor.after(end))):
            return "by"
        case "+" if before != " " and is_blood_group(cursor):
            return "positive"
        case "©" if "copyright" in (cursor.previous, following.lower()):
            return ""
        case "√" | "∑" if cursor.previous == "the":
            return _NAMES[sign].removeprefix("the ")
        case "≠" | "∈" if cursor.previous in _COPULAS:
            return _NAMES[sign].removeprefix("is ")
        case "|" if re.match(r"-?\w{1,2}(?: ?[-+] ?\w)?\|", cursor.after(end)) and cursor.is_near(_RELATIONS):
            return "absolute value of" if cursor.previous == "the" else "the absolute value of"
        case "★" | "☆" | "⭐" if cursor.kind == "number":
            return "star" if cursor.said("one") or may_be_noun(following) else "stars"
        case "❤" | "♥" if cursor.previous in ("i", "we"):
            return "love"
    return None


def _has_operand(cursor: Cursor) -> bool:
    return cursor.kind in ("number", "letter") or cursor.before(2).strip().endswith(")")


def _comparison(cursor: Cursor, sign: str, end: int) -> str | None:
    is_spaced = cursor.before(1) == cursor.after(end, 1) == " "
    is_amount = bool(re.match(r" ?[-$£€.]?\d", cursor.after(end)))
    if sign == "~":
        return ("to" if cursor.kind and cursor.before(1) != " " else "about") if is_amount else ""
    if sign == ">" and re.search(r"</?[A-Za-z]{2,}$", cursor.before(20)):  # The end of an unknown tag.
        return ""
    if cursor.previous in _COPULAS and (is_amount or is_spaced):
        return _NAMES[sign].removeprefix("is ")
    is_adverb = not is_spaced or cursor.previous in PREPOSITIONS or cursor.previous in _BOUNDED
    if is_amount and not _has_operand(cursor) and is_adverb:
        return _BOUNDS[sign]
    if (
        sign == ">" and cursor.word_before().istitle() and cursor.word_after(end)[1:].islower()
    ):  # File > Save.
        cursor.punctuate(",")
        return ""
    is_tight = (
        _has_operand(cursor) and cursor.after(end, 1).isalnum() and (is_amount or cursor.before(1) != " ")
    )
    return "" if sign in "<>" and not (is_spaced or is_tight) else None  # Brackets.


def _slash(cursor: Cursor, end: int) -> str:
    before, after, following = cursor.before(1), cursor.after(end, 2).strip()[:1], cursor.word_after(end)
    is_rate = cursor.kind in ("money", "unit") and (following or re.match(r"100 ?[a-z]", cursor.after(end)))
    if following in PERIODS or is_rate:
        return "per" if cursor.previous not in PERIODS else ""
    if cursor.kind == "number" and after in CURRENCY_SIGNS and after:  # Three for a dollar.
        return "for"
    if cursor.previous == "f" and after.isdigit() and not cursor.is_near(EQUATION):  # A lens's aperture.
        return ""
    is_formula = after.isdigit() or (len(following) == 1 and (before == " " or cursor.is_near(EQUATION)))
    if _has_operand(cursor) and is_formula:
        return "divided by" if before == " " else "over"
    if (cursor.previous, following) in (("he", "she"), ("his", "her"), ("him", "her")):
        return "or"
    if before == " " and following:
        cursor.punctuate(",")
    # Between words it marks alternatives, and is not spoken.
    return "slash" if before.isdigit() or after.isdigit() or cursor.previous == "r" else ""


def _power(cursor: Cursor, power: re.Match[str]) -> bool:
    exponent = unicodedata.normalize("NFKC", power[1] or power[0])
    if not power[1] and not (
        cursor.kind == "number" or 0 < len(cursor.previous) < 3 or cursor.before(1) == ")"
    ):
        return cursor.leave_out(power.end())  # The mark of a footnote.
    return cursor.say(numbers.power(exponent), power.end(), "number")


def _is_decoration(character: str) -> bool:
    """Punctuation, and the lines and shapes that tables and bullets are drawn with."""
    return unicodedata.category(character)[0] == "P" or "─" <= character <= "◿"


def _unspeakable(cursor: Cursor) -> bool:
    """A word in another script, a run of emoji, or a rare sign."""
    text, start = cursor.text, cursor.position
    end, is_letter = start + 1, text[start].isalpha()
    while end < len(text) and not text[end].isascii() and text[end].isalpha() == is_letter:
        if not is_letter and unicodedata.category(text[end]) not in ("So", "Sk"):
            break
        end += 1
    return cursor.leave_out(end)
