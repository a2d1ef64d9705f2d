"""The normal quantile function, as `rnorm` uses it.

Wichura (1988), "Algorithm AS 241: the percentage points of the normal distribution". Python's `NormalDist` has the same
algorithm, but in C, whose compilers fuse its products and sums on ARM; numpy rounds after each step on any CPU. scipy's
`ndtri` is another algorithm, and differs in the last bits.
"""

import math

import numpy as np

from rparity.r.arguments import Doubles

CENTRE = 0.425
CENTRE_SQUARED = 0.180625
NEAR_TAIL_START = 1.6
FAR_TAIL_START = 5.0
# The paper's numerators and denominators, the highest power first.
CENTRAL = (
    (2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
     13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665),
    (5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
     5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0),
)  # fmt: skip
NEAR_TAIL = (
    (0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
     3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835),
    (1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
     0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0),
)  # fmt: skip
FAR_TAIL = (
    (2.0103343992922881e-07, 2.7115555687434876e-05, 0.0012426609473880784, 0.026532189526576124,
     0.29656057182850487, 1.7848265399172913, 5.463784911164114, 6.657904643501103),
    (2.0442631033899397e-15, 1.421511758316446e-07, 1.8463183175100548e-05, 0.0007868691311456133,
     0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0),
)  # fmt: skip


def normal_quantiles(chances: Doubles) -> Doubles:
    """`qnorm` of chances strictly between 0 and 1."""
    offsets = chances - 0.5
    square = CENTRE_SQUARED - offsets * offsets
    quantiles = offsets * np.polyval(CENTRAL[0], square) / np.polyval(CENTRAL[1], square)
    in_tail = np.abs(offsets) > CENTRE
    # numpy's own logarithm varies with the CPU's vector instructions.
    logs = np.array([math.log(chance) for chance in np.minimum(chances, 1 - chances)[in_tail].tolist()])
    depth = np.sqrt(-logs)
    near, far = _ratio(NEAR_TAIL, depth - NEAR_TAIL_START), _ratio(FAR_TAIL, depth - FAR_TAIL_START)
    quantiles[in_tail] = np.copysign(np.where(depth <= FAR_TAIL_START, near, far), offsets[in_tail])
    return quantiles


def _ratio(coefficients: tuple[tuple[float, ...], ...], x: Doubles) -> Doubles:
    return np.polyval(coefficients[0], x) / np.polyval(coefficients[1], x)
