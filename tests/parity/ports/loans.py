"""A faithful port of fixtures/audit/loans.R, mostly on pandas, statsmodels and scikit-learn."""

import io

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.metrics import roc_auc_score

from rparity import r

AS_R_STOPS = {"atol": 1e-9, "rtol": 1e-8, "maxiter": 25, "wls_method": "qr"}
binomial = sm.families.Binomial()

loans = pd.read_csv("../../examples/credit/generated_loans.csv", nrows=240)
loans = loans[["default", "age", "income", "housing", "debt_to_income", "utilisation", "late_payments"]]
covers = pd.read_csv(io.StringIO("id,cover\n1,None\n2,N/A\n3,full\n4,NA"), keep_default_na=False, na_values=["NA"])
known = loans.dropna()
income = loans["income"].fillna(loans["income"].mean())
oldest = np.argsort(-loans["age"].to_numpy(), kind="stable")[:10] + 1
first_ages = loans["age"].to_numpy()[0:12]

age_sd = np.std(loans["age"], ddof=1)
age_mad = 1.4826 * np.median(np.abs(loans["age"] - loans["age"].median()))
deciles = np.quantile(loans["debt_to_income"], [0.1, 0.9])
box = r.boxplot_stats(known["income"][:10]).stats
rates = np.array([0.15, 0.35, 0.45, 0.65, 1.05])
rounded = r.round(rates, 1)
burden = loans["debt_to_income"] * income

r.set_seed(7)
rows = r.sample(len(loans), 160)
train = loans.iloc[rows - 1]
test = loans.drop(index=rows - 1)

fit = smf.glm("default ~ debt_to_income + utilisation + housing", train, family=binomial).fit()
numbers = ["debt_to_income", "utilisation"]
plain = sm.GLM(train["default"], sm.add_constant(train[numbers]), family=binomial).fit(**AS_R_STOPS)
errors = plain.bse
risk = plain.predict(sm.add_constant(test[numbers]))
test_auc = roc_auc_score(test["default"], risk)
flipped_auc = roc_auc_score(test["default"], test["utilisation"])
cutoff = r.roc(test["default"], risk).coords("best")["threshold"]

doubled = train.assign(twice=2 * train["utilisation"])
redundant = r.glm("default ~ utilisation + twice", doubled, "binomial")
toy = pd.DataFrame({"x": range(1, 7), "y": [0, 0, 0, 1, 1, 1]})
separated = r.glm("y ~ x", toy, "binomial")
graded = train.assign(grade=r.factor(train["late_payments"].clip(upper=2), ordered=True))
trend = r.glm("utilisation ~ grade", graded)
trend_aic = trend.aic

features = ["age", *numbers]
forest = r.random_forest(train[features], r.factor(train["default"]), ntree=25)
votes = forest.predict(test, type="prob")["1"]
