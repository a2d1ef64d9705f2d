"""The names of the values that R and Python both make in a study. Stored references hold them."""

ROWS = "data.rows"
SUMMARY = "data.summary"
LEVELS = "data.levels"
SPLITS = "splits"
GENERATOR = "generator"
STATES = "generator.states"
BOXPLOT = "boxplot"
TABLE = "table"

# The parts of every model. Each kind names its own too.
FIRST_SCORES = "first_scores"
GINI = "gini"

NAMES_SHOWN = 6


def of_model(model_name: str, part: str) -> str:
    return f"{model_name}.{part}"


def as_r_grows(model_name: str) -> str:
    """The name of R's forest beside scikit-learn's. No model's name holds a line break, so it cannot collide."""
    return f"{model_name}\nas R grows it"


def model_of(name: str) -> str | None:
    return None if name in (ROWS, SUMMARY, LEVELS, STATES) else name.rpartition(".")[0]


def part_of(name: str) -> str:
    return name.rpartition(".")[2]


def is_first_scores(name: str) -> bool:
    return part_of(name) == FIRST_SCORES


def listed(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more
