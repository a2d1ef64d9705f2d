"""Matching names across the conventions of R and Python: variables, columns, terms and labels."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

Spelling = Callable[[str], str]

INTERCEPT = "(Intercept)"
SYNONYMS = {
    "intercept": INTERCEPT, "const": INTERCEPT, "constant": INTERCEPT, "true": "TRUE", "false": "FALSE",
    "25%": "1st Qu.", "50%": "Median", "75%": "3rd Qu.", "unnamed: 0": "X", "coef.": "Estimate",
    "std.err.": "Std. Error", "z": "z value", "t": "t value", "p>|z|": "Pr(>|z|)", "p>|t|": "Pr(>|t|)",
}  # fmt: skip
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
QUOTED_COLUMN = re.compile(r"""Q\(["']([^"']*)["']\)|`([^`]*)`""")
# C(x), C(x, Treatment("a")), factor(x) and relevel(x, "a") all name x.
AS_FACTOR = re.compile(r"\b(?:C|as\.factor|factor|relevel)\(([^(),]*)(?:,(?:[^()]|\([^()]*\))*)?\)")
LEVEL = re.compile(r"\[(?:T\.)?(.*)\]$")
INTERACTION = re.compile(r":(?![^\[]*\])")


def fold(name: str) -> str:
    """`im.gini`, `im_gini` and `imGini` are one name."""
    return "".join(filter(str.isalnum, name.casefold()))


def same_separators(name: str) -> str:
    return re.sub(r"[._ -]", ".", name)


def label_spelling(label: str) -> str:
    """One spelling for 1, 1.0 and 1e+00, and for the words that R and Python spell differently."""
    return repr(float(label) + 0.0) if NUMBER.fullmatch(label) else SYNONYMS.get(label.casefold(), label)


def term_spelling(term: str) -> str:
    """`C(housing)[T.own]:age` as R spells it, but with an interaction's factors in a fixed order."""
    term = QUOTED_COLUMN.sub(lambda match: match[1] or match[2] or "", term)
    term = AS_FACTOR.sub(r"\1", AS_FACTOR.sub(r"\1", term))
    term = re.sub(r"\b(?:np|numpy|math)\.", "", term)
    factors = [LEVEL.sub(lambda match: _level_spelling(match[1]), part) for part in INTERACTION.split(term)]
    return SYNONYMS.get(term.casefold()) or ":".join(sorted(factors))


def _level_spelling(level: str) -> str:
    return level.upper() if level in ("True", "False") else re.sub(r"^(-?\d+)\.0$", r"\1", level)


def _folded_term(name: str) -> str:
    if NUMBER.fullmatch(name):
        return label_spelling(name)
    return ":".join(sorted(map(fold, term_spelling(name).split(":"))))


def _folded_variable(name: str) -> str:
    # By custom X is a matrix and x a vector.
    return name if len(name) == 1 else fold(name)


def _without_x(name: str) -> str:
    """make.names puts an X before a name that starts with a digit or a sign."""
    return fold(re.sub(r"^X(?=[\d._])", "", name))


VARIABLE_SPELLINGS: tuple[Spelling, ...] = (str, same_separators, _folded_variable)
LABEL_SPELLINGS: tuple[Spelling, ...] = (str, label_spelling)
COLUMN_SPELLINGS: tuple[Spelling, ...] = (*LABEL_SPELLINGS, same_separators, term_spelling, _folded_term)
FRAME_SPELLINGS: tuple[Spelling, ...] = (*COLUMN_SPELLINGS, _without_x)


def match_names(
    r_names: Sequence[str],
    python_names: Sequence[str],
    spellings: Sequence[Spelling] = COLUMN_SPELLINGS,
    renames: Mapping[str, str] | None = None,
) -> dict[int, int]:
    """From positions in R's names to positions in Python's, in R's order.

    Each spelling, from the strictest on, pairs what is left, and only where it is unambiguous.
    """
    renames = renames or {}
    matches = {
        k: python_names.index(renames[name]) for k, name in enumerate(r_names) if renames.get(name) in python_names
    }
    for spelling in spellings:
        taken = set(matches.values())
        r_left = {k: name for k, name in enumerate(r_names) if k not in matches and name not in renames}
        python_left = {k: name for k, name in enumerate(python_names) if k not in taken}
        r_keys, python_keys = _unambiguous(r_left, spelling), _unambiguous(python_left, spelling)
        matches.update({k: python_keys[key] for key, k in r_keys.items() if key in python_keys})
    return dict(sorted(matches.items()))


def _unambiguous(names: dict[int, str], spelling: Spelling) -> dict[str, int]:
    keys = {k: spelling(name) for k, name in names.items()}
    counts = Counter(keys.values())
    return {key: k for k, key in keys.items() if key and counts[key] == 1}
