import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn import metrics

from rparity import r

k = np.arange(1, 37)
plots = pd.DataFrame(
    {
        "rain": 30 + k + k * 17 % 23 / 3,
        "soil": np.array(["clay", "loam", "sand"])[(k > 10).astype(int) + (k > 25)],
        "fed": k % 3 == 0,
        "crop": np.sqrt(k) + k * 29 % 31 / 11 * (1 + (k % 3 == 0)),
        "sun": k * 7 % 13,
    }
)
before = np.array([20.1, 19.8, 20.4, 20.05, 19.7, 20.3, 20.2, 19.9, 21.3, 18.2])
after = np.array([22.9, 19.2, 24.1, 20.6, 23.3, 20.35, 19.1, 22.2, 21.9, 23.8])
counts = np.array([[11, 2], [7, 9]])
welch = stats.ttest_ind(plots.crop[~plots.fed], plots.crop[plots.fed], equal_var=False).pvalue
picked = stats.ttest_ind(plots.crop[plots.sun > 8], plots.crop[plots.sun < 3], equal_var=False).pvalue
rank_sum = stats.mannwhitneyu(before, after, method="exact").pvalue
signed = stats.wilcoxon(after, before, alternative="greater", method="asymptotic").statistic
smirnov = stats.ks_2samp(before, after).pvalue
yates = stats.chi2_contingency(counts).pvalue
changed = sm.stats.mcnemar(counts, exact=False).pvalue
odds = round(stats.contingency.odds_ratio(counts).statistic, 2)
tail = 2 * stats.norm.sf(9.3)
fit = smf.ols("crop ~ rain + soil", plots).fit()
slopes = fit.params.to_numpy()[[0, 3, 1, 2]]
squares = np.diff([0, smf.ols("crop ~ rain", plots).fit().ess, fit.ess])
loadings = np.linalg.svd(plots[["rain", "crop", "sun"]] - plots[["rain", "crop", "sun"]].mean(), False)[2].T
actual = (k % 3 == 0).astype(int)
predicted = ((k % 6 == 0) | (k % 7 == 0)).astype(int)
recalled = metrics.recall_score(actual, predicted, pos_label=0)
f1 = metrics.f1_score(actual, predicted, pos_label=0)
grown = np.asarray(r.rpart("crop ~ rain + sun", plots, xval=0).predict(plots))
