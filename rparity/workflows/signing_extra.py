"""Loading pyHanko, which comes only with the extra `sign`."""

import logging
import warnings
from importlib import import_module

from rparity.errors import SetupError


def load_pyhanko() -> None:
    try:
        # It imports algorithms that cryptography deprecates, whether or not they are used.
        with warnings.catch_warnings(action="ignore"):
            import_module("pyhanko.sign.signers")
            import_module("pyhanko.sign.validation")
    except ModuleNotFoundError as error:
        raise SetupError("Signatures need pyHanko. Install rparity with its extra: pip install '.[sign]'") from error
    # They log each fault with a traceback; the checks say what matters of it.
    for library in ("pyhanko", "pyhanko_certvalidator"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
