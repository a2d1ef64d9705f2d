"""The names of the values that R and Python both make in a study. Stored references hold them."""

ROWS = "data.rows"
SUMMARY = "data.summary"
LEVELS = "data.levels"
SPLITS = "splits"
GENERATOR = "generator"
STATES = "generator.states"
BOXPLOT = "boxplot"
TABLE = "table"

# The parts of a model.
WEIGHTS = "weights"
FIT = "fit"
COEFFICIENTS = "coefficients"
VOTES = "votes"
IMPORTANCE = "importance"
ACCURACY = "accuracy"
FIRST_SCORES = "first_scores"
GINI = "gini"


def of_model(model_name: str, part: str) -> str:
    return f"{model_name}.{part}"


def model_of(name: str) -> str | None:
    return None if name in (ROWS, SUMMARY, LEVELS, STATES) else name.rpartition(".")[0]


def part_of(name: str) -> str:
    return name.rpartition(".")[2]


def is_first_scores(name: str) -> bool:
    return part_of(name) == FIRST_SCORES
