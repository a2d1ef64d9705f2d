"""From a value that differs, back through the functions that made it, to where the difference arose."""

from collections.abc import Iterator

from rparity.parity.compare.likeness import could_agree_by_chance
from rparity.parity.content import Model
from rparity.parity.matching.by_content import ContentSearch
from rparity.parity.matching.fingerprints import columns_of
from rparity.parity.matching.pairs import Matches, Pair, has_cells
from rparity.parity.trace import Value

MAX_TRACED = 10
MAX_SUSPECTS = 200
# What agrees clears a value that it was made from, if it has at least this share of that value's cells.
CLEARING_SHARE = 0.25


class Tracer:
    """`namesakes` are pairs of one name that differ, with one side or both inside a function."""

    def __init__(self, matches: Matches, search: ContentSearch, namesakes: list[Pair]) -> None:
        self.matches, self.search = matches, search
        self.namesakes = namesakes
        self.equal = [pair for pair in matches.pairs if pair.agrees]
        unpaired = [value for value in matches.r.values if matches.is_open(value) and not value.printed]
        self.equal += filter(None, map(search.equal, unpaired))
        telling = [pair for pair in self.equal if pair.basis != "content" or not could_agree_by_chance(pair.r.content)]
        self.agreed = {value for pair in telling for value in (pair.r, pair.python)}
        self.settled = {value for pair in self.equal for value in (pair.r, pair.python)}
        self.behind_agreed = [(pair.r, set(pair.r.ancestors())) for pair in telling if pair.r.made_from]

    def unsettled(self, others: list[Value]) -> list[Value]:
        """Those of the port's values that are not known to be one of R's."""
        return [other for other in others if other not in self.settled and not self._is_part_of_settled(other)]

    def origins(self, differing: list[Pair]) -> Iterator[Pair]:
        """The values behind these that differ too, though they had no partner by name at the top level."""
        seen: set[Value] = set()
        for pair in differing[:MAX_TRACED]:
            behind = {pair.python.whole, *pair.python.ancestors(self.agreed)}
            others = self.unsettled([v for v in self.matches.offered if v.whole in behind and not v.name.endswith("]")])
            others = [other for other in others if not self.matches.is_taken(other) and not other.printed]
            for suspect in pair.r.ancestors(self.agreed)[:MAX_SUSPECTS]:
                if suspect in seen or suspect in self.settled or not self.matches.is_open(suspect):
                    continue
                seen.add(suspect)
                named = (found for found in self.namesakes if found.r is suspect and found.python.whole in behind)
                found = next(named, None) or self.search.alike(suspect, others)
                if found and found.outcome.unexcused and has_cells(suspect) and not self._is_cleared(found):
                    yield found

    def _is_part_of_settled(self, other: Value) -> bool:
        return other.part_of is not None and (other.part_of in self.settled or self._is_part_of_settled(other.part_of))

    def _is_cleared(self, pair: Pair) -> bool:
        """Two values may look alike and be meant to differ. Then what is made from R's agrees."""
        parts = {fault.piece.place.part for fault in pair.outcome.unexcused}
        for later, behind in self.behind_agreed:
            weighty = isinstance(later.content, Model) or _size(later) >= CLEARING_SHARE * _size(pair.r)
            if pair.r in behind and weighty and (None in parts or _reads(later, pair.r, parts)):
                return True
        return False


def _reads(later: Value, source: Value, parts: set[str | None]) -> bool:
    """Whether the code between the two names one of the parts."""
    return any(not value.uses.isdisjoint(parts) for value in (later, *later.ancestors({source})))


def _size(value: Value) -> int:
    return sum(len(column) for column in columns_of(value.content, joined=False))
