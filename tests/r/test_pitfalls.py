"""Small cases where the obvious numpy, pandas or scikit-learn call gives another number than R."""

import pytest
from oracle import stored_cases
from r_calls import same_numbers

from rparity import r

(IN_R,) = stored_cases("base/pitfalls.json")
FIVE = [2.5, 4, 4.5, 9, 11]
FIBONACCI = [2, 3, 5, 8, 13, 21]
OUTCOMES, SCORES = [0] * 5 + [1] * 5, [0.1, 0.2, 0.3, 0.45, 0.7, 0.35, 0.55, 0.6, 0.8, 0.9]
OURS = {
    "runif": lambda: r.runif(3),
    "sample": lambda: r.sample(20, 5),
    "rnorm": lambda: r.rnorm(3),
    "sd": lambda: r.sd(FIVE),
    "mad": lambda: r.mad(FIVE),
    "mean_with_na": lambda: r.mean([3, None, 8]),
    "hinges": lambda: r.boxplot_stats([1, 2, 3, 4, 6, 11.5]).stats,
    "near_ties": lambda: r.round([0.15, 0.35, 0.45, 0.65, 1.05], 1),
    "cut_at_quantiles": lambda: r.cut(FIBONACCI, r.quantile(FIBONACCI, [0, 0.5, 1]), labels=False),
    "na_words": lambda: r.read_csv(text="id,cover\n1,None\n2,N/A\n3,null\n4,NA\n5,full")["cover"].isna(),
    "decimals": lambda: r.read_csv(text="v\n53.589893\n99.757714")["v"],
    "direction": lambda: r.roc([0] * 4 + [1] * 4, [0.9, 0.7, 0.6, 0.3, 0.65, 0.4, 0.2, 0.1]).auc,
    "auc": lambda: r.roc(OUTCOMES, SCORES).auc,
    "best_thresholds": lambda: r.roc(OUTCOMES, SCORES).coords("best")["threshold"],
}


@pytest.mark.parametrize("name", IN_R)
def test_we_give_the_number_of_r(name):
    r.set_seed(27)
    same_numbers(OURS[name](), IN_R[name])
