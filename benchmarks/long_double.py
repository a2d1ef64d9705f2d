"""What R's 80-bit results cost on a host without the hardware, beside the short cut of one that has it."""

import timeit
from functools import partial

import numpy as np

from rparity import r
from rparity.r import x87

if __name__ == "__main__":
    ways = {"exact": False} | ({"hardware": True} if x87.IS_PRESENT else {})
    for count in (1_000, 1_000_000):
        amounts = np.random.default_rng(1).lognormal(8, 2, count).round(2)
        for function in (r.sum, r.mean, r.sd):
            costs = []
            for way, has_hardware in ways.items():
                x87.IS_PRESENT = has_hardware
                costs.append(
                    f"{way} {1000 * min(timeit.repeat(partial(function, amounts), number=1, repeat=5)):.3g} ms"
                )
            print(f"{function.__name__} of {count:,} values: {', '.join(costs)}")
