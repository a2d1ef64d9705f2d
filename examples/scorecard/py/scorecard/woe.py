import numpy as np
import pandas as pd

EDGES = {"age": [0, 30, 40, 50, 120], "utilisation": [-1, 0.2, 0.4, 0.6, 2], "burden": [0, 0.1, 0.2, 0.4, 10]}


def binned(values):
    return pd.cut(values, EDGES[values.name])


class WoeEncoder:
    def fit(self, train):
        self.weights = {name: self.weigh(train, name) for name in EDGES}
        return self

    def weigh(self, train, name):
        outcomes = train["default"].groupby(binned(train[name]), observed=False)
        bad, good = outcomes.sum(), outcomes.size() - outcomes.sum()
        return np.log((good / good.sum()) / (bad / bad.sum()))

    def transform(self, table):
        return table.assign(**{name: binned(table[name]).map(woe).astype(float) for name, woe in self.weights.items()})
