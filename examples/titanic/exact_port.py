"""model.R line by line on rparity.r. Its numbers are R's."""

from rparity import r

passengers = r.read_csv("../../rparity/study/titanic/titanic.csv")
passengers = passengers[["survived", "pclass", "sex", "age", "sibsp", "parch", "fare"]]
passengers["survived"] = r.factor(passengers["survived"])
passengers["age"] = passengers["age"].fillna(r.mean(passengers["age"], na_rm=True))
passengers["fare"] = passengers["fare"].fillna(r.mean(passengers["fare"], na_rm=True))
passengers["female"] = (passengers.pop("sex") == "female").astype(float)


def gini(outcome, score):
    return 2 * r.roc(outcome, score).auc - 1


im_gini, pm_gini, lr_gini, rf_gini = [], [], [], []

r.set_seed(42)
for _ in range(20):
    draws = r.runif(len(passengers))
    development = passengers[draws > 0.3]
    holdout = passengers[draws <= 0.3]

    weights = [-1, -1, 1] / development[["pclass", "age", "female"]].apply(r.sd)
    im_score = sum(weight * holdout[name] for name, weight in weights.items())
    im_gini.append(gini(holdout["survived"], im_score))

    pm_model = r.glm("survived ~ pclass + age + female", development, family="binomial")
    pm_gini.append(gini(holdout["survived"], pm_model.predict(holdout, type="response")))

    lr_model = r.glm("survived ~ .", development, family="binomial")
    lr_gini.append(gini(holdout["survived"], lr_model.predict(holdout, type="response")))

    rf_model = r.random_forest("survived ~ .", development)
    rf_gini.append(gini(holdout["survived"], rf_model.predict(holdout, type="prob")["0"]))

ginis = {"improper": im_gini, "proper": pm_gini, "logistic": lr_gini, "forest": rf_gini}
mean_gini = {model: r.mean(values) for model, values in ginis.items()}
print(mean_gini)
