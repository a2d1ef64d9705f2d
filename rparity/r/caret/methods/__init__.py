"""The kinds of model that `train` tunes. A new one is a file here and a line of this table."""

from rparity.errors import NotPortedError, suggestion
from rparity.r.caret.methods.forest import ForestMethod
from rparity.r.caret.methods.linear import GlmMethod, LmMethod
from rparity.r.caret.methods.method import Method
from rparity.r.caret.methods.tree import TreeMethod

METHODS: dict[str, Method] = {"glm": GlmMethod(), "lm": LmMethod(), "rf": ForestMethod(), "rpart": TreeMethod()}


def method_named(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        hint = suggestion(str(name), METHODS)
        raise NotPortedError(f"train's method {name!r} is not ported; {', '.join(METHODS)} are.{hint}")
    return METHODS[name]
