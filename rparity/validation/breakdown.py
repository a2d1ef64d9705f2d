"""One model by grade, by period and by segment."""

from typing import Any

import numpy as np
from scipy import stats

from rparity.results.rates import Grade, LeftOut, Period, Segment, Trend
from rparity.results.validation import ModelValidation
from rparity.validation.assess import as_pds
from rparity.validation.bins import bin_numbers, inner_edges
from rparity.validation.calibration import brier
from rparity.validation.discrimination import Ranking
from rparity.validation.grades import back_test, has_one_score_a_grade
from rparity.validation.portfolio import Portfolio
from rparity.validation.rates import GroupRates
from rparity.validation.sample import NO_GROUP, Codes, Doubles, Flags, Groups, Rows
from rparity.validation.stability import Baseline, InitialAuc, auc_against_initial

WORST_PERIODS_KEPT = 3
# A small panel of many periods shows only noise, so they are pooled as months are into quarters and years.
TREND_STEPS, MOST_TREND_POINTS, TREND_DIGITS = (1, 3, 6, 12), 24, 4


class Breakdown:
    """`rows` are all that the model scored, and `portfolio` divides just those."""

    def __init__(self, model: ModelValidation, rows: Rows, portfolio: Portfolio) -> None:
        self._model, self._rows, self._portfolio = model, rows, portfolio
        self._probability = model.brier is not None
        self._pds = as_pds(rows, model.higher_is_event)
        self._initial, self._current, self._recent = portfolio.initial, portfolio.current, portfolio.recent

    def completed_model(self, initial_auc: InitialAuc | None) -> ModelValidation:
        """Without `initial_auc`, it is that of the initial rows."""
        model, portfolio, recent = self._model, self._portfolio, self._recent
        samples = [
            sample.model_copy(update={"grades": self._grades(portfolio.sample(position).rows)})
            for position, sample in enumerate(model.samples)
        ]
        baseline = self._baseline(self._initial.rows) if self._initial and portfolio.periods else None
        update = {
            "samples": samples,
            "grades": samples[-1].grades,
            "pd_by_grade": bool(portfolio.grades and has_one_score_a_grade(self._rows.scores, portfolio.grades)),
            "periods": [self._period(*named, baseline) for named in _members(portfolio.periods)],
            "segments": self._segments(portfolio.segments) if portfolio.segments else [],
        }
        if recent and recent.rows.any():
            update |= {"recent": self._period(*recent, baseline), "recent_grades": self._grades(recent.rows)}
        if initial_auc is None and self._initial and (first := self._ranking(*self._initial)):
            initial_auc = InitialAuc(self._initial.name, first.auc, first.error)
        if initial_auc and (current := self._ranking(*self._current)):
            update["auc_against_initial"] = auc_against_initial(initial_auc, current)
        return model.model_copy(update=update)

    def _grades(self, members: Flags) -> list[Grade]:
        grades = self._portfolio.grades
        return back_test(self._pds.take(members), grades.take(members), self._probability) if grades else []

    def _ranking(self, name: str, members: Flags | Codes) -> Ranking | None:
        rows = self._rows.take(members, name)
        return Ranking(rows, self._model.higher_is_event) if rows.has_both_outcomes else None

    def _baseline(self, members: Flags | Codes) -> Baseline | None:
        rows = self._rows.take(members)
        return Baseline(rows, self._periods_in(members)) if rows.size else None

    def _period(self, name: str, members: Flags | Codes, baseline: Baseline | None = None) -> Period:
        fields = self._fields(members, self._ranking(name, members))
        return Period(period=name, **fields, **self._shift(baseline, members))

    def _fields(self, members: Flags | Codes, ranking: Ranking | None) -> dict[str, Any]:
        pds = self._pds.take(members)
        fields = GroupRates(pds, probability=self._probability).group_fields(0)
        if ranking:
            fields |= {"auc": ranking.auc, "auc_ci": ranking.auc_interval(), "auc_error": ranking.error}
            fields |= {"gini": 2 * ranking.auc - 1, "ks": ranking.ks()}
        return fields | {"brier": brier(pds) if self._probability else None}

    def _shift(self, baseline: Baseline | None, members: Flags | Codes) -> dict[str, Any]:
        if baseline is None or not (rows := self._rows.take(members)).size:
            return {}
        shift = baseline.shift(rows, self._periods_in(members))
        return {"psi": shift.psi, "psi_p_value": shift.p_value, "psi_rows": shift.smaller_size}

    def _periods_in(self, members: Flags | Codes) -> int:
        periods = self._portfolio.periods
        return max(int(np.count_nonzero(periods.take(members).totals())), 1) if periods else 1

    def _segments(self, segments: Groups) -> list[Segment]:
        headline = self._portfolio.sample(-1).rows
        chances = self._usual_chances(headline)
        assessed = []
        for name, every_row in _members(segments):
            if not (members := every_row[headline[every_row]]).size:
                continue
            ranking = self._ranking(name, members)
            baseline = self._baseline(every_row[self._initial.rows[every_row]]) if self._initial else None
            assessed.append(
                Segment(
                    segment=name,
                    expected_auc=ranking.expected_auc(chances[members]) if ranking else None,
                    **self._fields(members, ranking),
                    **self._shift(baseline, every_row[self._current.rows[every_row]]),
                    **self._through_time(every_row),
                )
            )
        return assessed

    def _usual_chances(self, headline: Flags) -> Doubles:
        """For each row, the event rate of its decile of the score in the headline sample."""
        rows = self._rows.take(headline)
        edges = inner_edges(rows)
        deciles = Groups([""] * (edges.size + 1), bin_numbers(self._rows.scores, edges))
        return GroupRates(rows, deciles.take(headline), probability=False).observed[deciles.codes]

    def _through_time(self, members: Codes) -> dict[str, Any]:
        periods, recent = self._portfolio.periods, self._recent
        if periods is None or recent is None:
            return {}
        pds, own = self._pds.take(members), periods.take(members)
        step = next((step for step in TREND_STEPS if len(own.labels) <= step * MOST_TREND_POINTS), TREND_STEPS[-1])
        rates, pooled = (
            GroupRates(pds, Groups(own.labels[::size], own.codes // size), self._probability) for size in (1, step)
        )
        held = np.flatnonzero(rates.rows)
        worst = held[np.argsort(rates.binomial_p[held], kind="stable")][: WORST_PERIODS_KEPT * self._probability]
        lately = members[recent.rows[members]]
        return {
            "trend": Trend(periods=held.size, step=step, observed=_short(pooled.observed), pd=_short(pooled.pd)),
            "recent": self._period(recent.name, lately) if lately.size else None,
            "worst_periods": [Period(period=periods.labels[at], **rates.group_fields(at)) for at in worst.tolist()],
        }


def left_out(rows: Rows) -> LeftOut | None:
    """`rows` have a score of NaN where it is missing."""
    missing = np.isnan(rows.scores)
    if not missing.any():
        return None
    rates = GroupRates(rows, Groups(["scored", "left out"], missing.astype(np.intp)), probability=False)
    return LeftOut(
        rows=int(rates.rows[1]),
        events=int(rates.events[1]),
        observed=rates.observed[1],
        observed_in_scored=rates.observed[0],
        p_value=stats.fisher_exact([rates.whole_counts(1), rates.whole_counts(0)]).pvalue,
    )


def _members(groups: Groups | None) -> list[tuple[str, Codes]]:
    """The name and the rows of each group that has any."""
    if groups is None or (groups.codes == NO_GROUP).all():
        return []
    return [(name, rows) for name, rows in zip(groups.labels, groups.members(), strict=True) if rows.size]


def _short(values: Doubles) -> list[float | None]:
    return [None if np.isnan(value) else float(f"{value:.{TREND_DIGITS}g}") for value in values]
