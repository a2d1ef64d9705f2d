"""Write generated_loans.csv: made-up loans that belong to no real lender or borrower.

Usage: python generate.py [FILE]

The draws come from R's generator, whose stream no library update changes.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from rparity import r

SEED = 2024
LOANS = 2000
# label: (share of the loans, effect on the log odds of default)
HOUSING = {"own": (0.45, -0.35), "rent": (0.40, 0.25), "with family": (0.15, 0.0)}
PURPOSE = {"car": (0.35, -0.2), "debt consolidation": (0.3, 0.3), "home": (0.25, -0.1), "business": (0.1, 0.45)}


def draw_category(generator: r.Generator, table: dict[str, tuple[float, float]]) -> tuple[np.ndarray, np.ndarray]:
    shares, effects = np.array(list(table.values())).T
    drawn = np.searchsorted(np.cumsum(shares)[:-1], generator.runif(LOANS))
    return np.array(list(table))[drawn], effects[drawn]


def generate() -> pd.DataFrame:
    generator = r.Generator(SEED)
    # Nobody observes this. It ties the predictors together, as in a real portfolio.
    strain = generator.rnorm(LOANS)

    def noisy(loading: float) -> np.ndarray:
        return loading * strain + np.sqrt(1 - loading**2) * generator.rnorm(LOANS)

    age = np.clip(np.round(40 * np.exp(0.27 * noisy(-0.2))), 19, 78)
    years_employed = np.round((age - 18) * generator.runif(LOANS) ** 2, 1)
    income = np.round(42_000 * np.exp(0.45 * noisy(-0.35)), -2)
    amount = np.round(9_000 * np.exp(0.6 * noisy(0.1)), -2)
    debt_to_income = np.round(0.28 * np.exp(0.4 * noisy(0.5)), 3)
    utilisation = np.round(1 / (1 + np.exp(0.4 - 1.3 * noisy(0.55))), 2)
    late_payments = np.floor(np.exp(noisy(0.5) - 0.5))
    housing, housing_effect = draw_category(generator, HOUSING)
    purpose, purpose_effect = draw_category(generator, PURPOSE)
    log_odds = (
        -3.9
        + 2.6 * debt_to_income
        + 1.3 * utilisation
        + 0.35 * late_payments
        - 0.04 * years_employed
        + 0.45 * np.log(amount / income / 0.2)
        + 0.9 * (age < 26)
        + 1.2 * (utilisation > 0.8) * (late_payments > 0)
        + housing_effect
        + purpose_effect
        + 0.4 * strain
    )
    default = generator.runif(LOANS) < 1 / (1 + np.exp(-log_odds))
    income[generator.runif(LOANS) < 0.04] = np.nan
    return pd.DataFrame(
        {
            "loan_id": [f"GEN-{number:04}" for number in range(1, LOANS + 1)],
            "age": age,
            "income": income,
            "years_employed": years_employed,
            "housing": housing,
            "purpose": purpose,
            "amount": amount,
            "debt_to_income": debt_to_income,
            "utilisation": utilisation,
            "late_payments": late_payments,
            "default": default.astype(int),
        }
    )


if __name__ == "__main__":
    path = sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("generated_loans.csv")
    generate().to_csv(path, index=False, float_format="%.10g", lineterminator="\n")
