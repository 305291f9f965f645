"""Pasted characters to the few that the rules know."""

import unicodedata
from functools import lru_cache

_PLAIN_FORMS = {
    "'": "‘’‚‛ʼʻʹʾʿ′´",
    '"': "“”„‟«»‹›″〝〞「」『』",
    "-": "‐‑‒−﹣－",
    "—": "―⸺⸻",
    "/": "⁄∕",
    "°": "˚",
    ",": "、",
    ".": "。",
    "?": "‽",
    "*": "∗",
    "~": "∼",
    "μ": "µ",
    "No.": "№",
    "^n": "ⁿ",
    "^x": "ˣ",
}
_FOLDED = {character: plain for plain, characters in _PLAIN_FORMS.items() for character in characters}
# Compatibility decomposition would lose what these mean.
_KEPT = "º™℠≠∉⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞₨"


@lru_cache(maxsize=4096)
def fold(character: str) -> str:
    """ASCII where there is an equivalent, nothing for what is invisible, and else the character itself."""
    if character in _FOLDED:
        return _FOLDED[character]
    if character.isspace():
        return " "
    if character in _KEPT or "ROMAN NUMERAL" in unicodedata.name(character, ""):
        return character
    category = unicodedata.category(character)
    if category in ("Cc", "Cf", "Mn", "Me"):
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    parts = unicodedata.normalize("NFKD", character)
    if parts != character:
        folded = "".join(map(fold, parts))
        return (
            folded if folded.isascii() or not character.isalpha() or folded in ("Ω", "μ", "π") else character
        )
    if character.isalpha() and not character.isascii() and "LATIN" in unicodedata.name(character, ""):
        from anyascii import anyascii

        plain = anyascii(character)
        return plain if plain.isalpha() else character
    return character
