"""The names that formulas use for Greek letters."""

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi "
    "psi omega"
)
GREEK = dict(zip(_NAMES.split(), "αβγδεζηθκλμνξπρστφχψω", strict=True))
SYMBOLS = GREEK | {"eps": "ε", "decay": "λ"}  # how a name is shown
CHANGE = "Delta"  # the name Delta_theta is shown as Δθ

_MARKS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "prime": "′"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def letter(name: str) -> str:
    """A name as one would write it in a sentence: alpha is α, and x_1 is x₁."""
    base, bar, index = name.partition("_")
    if base == CHANGE and index:
        return f"Δ{letter(index)}"
    mark, _bar, rest = index.partition("_")
    if mark in _MARKS:
        return SYMBOLS.get(base, base) + _MARKS[mark] + (bar + rest if rest else "")
    if index.isdigit():
        return SYMBOLS.get(base, base) + index.translate(_SUBSCRIPTS)
    return SYMBOLS.get(base, base) + (bar + index if index else "")
