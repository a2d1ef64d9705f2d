"""model.R as one would first port it, with numpy and scikit-learn. Its numbers are not R's."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

passengers = pd.read_csv("../../rparity/study/titanic/titanic.csv")
passengers = passengers[["survived", "pclass", "sex", "age", "sibsp", "parch", "fare"]]
passengers = passengers.fillna(passengers[["age", "fare"]].mean())
passengers["female"] = (passengers.pop("sex") == "female").astype(float)


def gini(outcome, score):
    return 2 * roc_auc_score(outcome, score) - 1


few, every = ["pclass", "age", "female"], passengers.columns.drop("survived")
im_gini, pm_gini, lr_gini, rf_gini = [], [], [], []

np.random.seed(42)
for _ in range(20):
    draws = np.random.rand(len(passengers))
    development = passengers[draws > 0.3]
    holdout = passengers[draws <= 0.3]

    weights = [-1, -1, 1] / development[few].std()
    im_score = holdout[few] @ weights
    im_gini.append(gini(holdout["survived"], im_score))

    pm_model = LogisticRegression(max_iter=1000).fit(development[few], development["survived"])
    pm_gini.append(gini(holdout["survived"], pm_model.predict_proba(holdout[few])[:, 1]))

    lr_model = LogisticRegression(max_iter=1000).fit(development[every], development["survived"])
    lr_gini.append(gini(holdout["survived"], lr_model.predict_proba(holdout[every])[:, 1]))

    rf_model = RandomForestClassifier(500).fit(development[every], development["survived"])
    rf_gini.append(gini(holdout["survived"], rf_model.predict_proba(holdout[every])[:, 1]))

ginis = {"improper": im_gini, "proper": pm_gini, "logistic": lr_gini, "forest": rf_gini}
mean_gini = pd.DataFrame(ginis).mean()
print(mean_gini)
