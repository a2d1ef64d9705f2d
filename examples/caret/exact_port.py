"""model.R line by line on rparity.r. Its numbers are R's."""

from rparity import r

passengers = r.read_csv("../../rparity/study/titanic/titanic.csv")
passengers = passengers[["survived", "pclass", "sex", "age", "sibsp", "parch", "fare"]].dropna()
passengers["survived"] = r.factor(passengers["survived"], levels=[1, 0], labels=["yes", "no"])
passengers["pclass"] = r.factor(passengers["pclass"])

r.set_seed(42)
rows = r.create_data_partition(passengers["survived"], p=0.75)
development = passengers.iloc[rows - 1]
holdout = passengers.drop(development.index)

folds = r.create_folds(development["survived"], k=5, return_train=True)
control = r.train_control(method="cv", index=folds, class_probs=True, summary_function=r.two_class_summary)
by_roc = {"metric": "ROC", "tr_control": control}

logistic = r.train("survived ~ .", development, method="glm", pre_process=["center", "scale"], **by_roc)
tree = r.train("survived ~ .", development, method="rpart", tune_length=6, **by_roc)
forest = r.train("survived ~ .", development, method="rf", ntree=200, tune_grid={"mtry": [2, 3, 5]}, **by_roc)

fits = {"logistic": logistic, "tree": tree, "forest": forest}
best_roc = {name: fit.results["ROC"].max() for name, fit in fits.items()}
print(best_roc)

importance = r.var_imp(forest)
chances = forest.predict(holdout, type="prob")
confusion = r.confusion_matrix(forest.predict(holdout), holdout["survived"])
print(confusion)
