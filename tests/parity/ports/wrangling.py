import numpy as np
import pandas as pd

from rparity import r

k = np.arange(1, 41)
loans = pd.DataFrame(
    {
        "id": [f"{n * 37:05d}" for n in k],
        "branch": [["east", "west", None, "north", "south"][n % 5] for n in k],
        "age": 20 + k * 7 % 31,
        "amount": 100 + k * 613 % 997 / 7,
        "opened": [f"{n * 11 % 28 + 1:02d}/{n * 5 % 12 + 1:02d}/2021" for n in k],
        "bad": (k % 3 == 0).astype(float),
    }
)
bureau = pd.DataFrame(
    {
        "id": [f"{n * 37:05d}" for n in [*range(1, 31), 50, 51, 52]],
        "debts": np.arange(1, 34) * 3 % 7,
        "cards": [np.nan, *np.arange(1, 33) % 4],
    }
)
rates = pd.DataFrame({"branch": ["east", "west", None, "north", "south"], "rate": [1.5, 2.5, 9, 3.5, 4.5]})
limits = pd.DataFrame({"age": [*range(20, 51), 27, 34], "limit": [*range(200, 510, 10), 1, 2]})
left = loans.merge(bureau, on="id", how="left")
full = loans.merge(bureau, on="id", how="outer")
matched = loans.merge(rates.dropna(), on="branch")
rated = loans.merge(rates[rates.branch.notna()], on="branch", how="left")
limited = loans.merge(limits.drop_duplicates("age"), on="age", how="left")
few_cards = bureau[(bureau.cards < 3) | bureau.cards.isna()]
by_branch = loans.groupby("branch", dropna=False, as_index=False).agg(total=("amount", "sum"))
branch_counts = loans.branch.value_counts()
branch_means = loans.groupby("branch", dropna=False).amount.transform("mean")
branches = loans.branch.nunique(dropna=False)
by_age = loans.sort_values("age", ascending=False, kind="stable")
worst = loans.sort_values("bad", ascending=False, kind="stable").head(20)
oldest_ids = loans.id.to_numpy()[np.argsort(-loans.age, kind="stable")]
age_order = np.argsort(loans.age.to_numpy(), kind="stable") + 1
age_ranks = loans.age.rank()
dated = loans.assign(opened=pd.to_datetime(loans.opened, format="%d/%m/%Y")).sort_values(["opened", "id"])
days = pd.Series(pd.Timestamp("2020-12-25") + pd.to_timedelta(k * 3, "D"))
weeks = days.dt.strftime("%Y-%U")
week_numbers = (days.dt.day_of_year - 1) // 7 + 1
weekdays = (days.dt.day_of_week + 1) % 7 + 1
week_starts = days.dt.to_period("W-SAT").dt.start_time
moments = pd.Series(pd.Timestamp("2021-03-20 00:30", tz="UTC") + pd.to_timedelta(k * 5, "h"))
parsed = moments.dt.tz_localize(None).dt.tz_localize("Europe/Berlin")
hours = moments.dt.tz_convert("America/New_York").dt.hour
local_days = moments.dt.tz_convert("Asia/Tokyo").dt.date
labels = [f"limit_{n:.5g}" for n in (100000.0, 25.0, 0.1 + 0.2)]
accounts = loans["id"]
bands = pd.cut(loans.age, [0, 30, 40, 60])
grades = pd.cut(loans.age, [0, 30, 40, 60], labels=["C", "B", "A"])
band_sizes = loans.groupby(pd.cut(loans["age"], [0, 30, 40, 60]).rename("band")).size().reset_index(name="n")
senior = (loans.age >= 40).astype(int)
sixths = np.repeat(range(1, 7), [7, 7, 7, 7, 6, 6])[loans.age.rank(method="first").astype(int) - 1]
grid = (k[:12] ** 2).reshape(3, 4, order="F")
unrolled = grid.ravel("F")
long = bureau[1:6].melt("id", var_name="name").sort_values("id", kind="stable")
points = (20 * np.log(loans.amount)).round().astype(int)
amounts = loans.amount.round(1)
changes = np.trunc(loans.amount - 170)
r.set_seed(3)
train = loans.iloc[r.create_data_partition(r.factor(loans.bad), p=0.7) - 1]
