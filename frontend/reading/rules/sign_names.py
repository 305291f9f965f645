"""The usual names of signs, functions and Greek letters."""

import unicodedata

from hwtts.frontend.reading.vocabulary import table

NAMES = table(
    """&=and, %=percent, ‰=per mille, @=at, +=plus, ++=plus plus, ±|+/-|+-=plus or minus, ∓=minus or plus,
    ×|✕|⋅=times, ÷=divided by, <=is less than, >=is greater than, ≤|⩽|≦=is less than or equal to,
    ≥|⩾|≧=is greater than or equal to, ≠=is not equal to, ≈|≃|≅=is approximately, ≡=is equivalent to,
    ∝=is proportional to, √=the square root of, ∛=the cube root of, ∞=infinity, ∑=the sum of,
    ∏=the product of, ∫=the integral of, ∂=partial, ∆=delta, ∇=del, ∈=is in, ∉=is not in, ⊂|⊆=is a subset of,
    ⊃|⊇=is a superset of, ≪=is much less than, ≫=is much greater than, ∥=is parallel to, ∪=union,
    ∩=intersection, ∅=the empty set, ∀=for all, ∃=there exists, ∴=therefore, ¬=not, ∧|&&=and, ∨=or, ∠=angle,
    ⊥=is perpendicular to, →|⟶|➔|➜=to, ⇒=implies, ↔|⇔=to and from, §=section, §§=sections, ¶=paragraph,
    ¶¶=paragraphs, △=triangle, ⇌=is in equilibrium with, ⊕=direct sum, ∘=composed with, ⟹=implies,
    ©=copyright, °|º=degrees, ♯=sharp, ♭=flat, ♀=female, ♂=male, ¢=cents, ⌘=command, ⌥=option, ⇧=shift,
    \\=backslash, ^=caret, ↑|⬆|▲=up, ↓|⬇|▼=down, ←=left arrow"""
) | {"=": "equals", "==": "equals", "===": "equals", "=>": "to", "||": "or"}
NAMES["<!--"] = "less than exclamation mark dash dash"
NAMES |= {"<=": NAMES["≤"], ">=": NAMES["≥"], "~=": NAMES["≈"], "!=": NAMES["≠"]}

FUNCTIONS = table(
    """sin=sine, cos=cosine, tan=tangent, cot=cotangent, sinh=hyperbolic sine, cosh=hyperbolic cosine,
    tanh=hyperbolic tangent, arcsin=arc sine, arccos=arc cosine, arctan=arc tangent, log=log,
    ln=the natural log, sqrt|√=the square root of, exp=the exponential, abs=the absolute value, lim=the limit,
    det=the determinant, max=max, min=min, gcd=G C D"""
)


def greek(letter: str) -> str:
    return unicodedata.name(letter, "").rpartition(" ")[2].lower().replace("lamda", "lambda")
