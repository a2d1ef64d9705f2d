"""From votes to classes: for the out-of-bag rows after every tree, and for new rows."""

from typing import NamedTuple

import numpy as np

from rparity.r.forest.kernels.compiling import entry_point, inlined, kernel
from rparity.r.forest.kernels.draws import Stream, pick_maximum

# A row's standing changes only when it gets a vote. Until then its election costs the same draws and, unless it is
# tied, has the same winner.
STANDING = np.dtype([("times", np.int32), ("draws", np.int32), ("winner", np.int32), ("tied", np.int32)])


class Election(NamedTuple):
    """The votes of each row, and the cutoffs that weigh them."""

    votes: np.ndarray  # by row and class
    cutoffs: np.ndarray
    even: bool  # all cutoffs are equal, so the votes themselves rank the classes
    scores: np.ndarray  # room for one row


def new_election(votes: np.ndarray, cutoffs: np.ndarray) -> Election:
    """An election over `votes`."""
    return Election(votes, cutoffs, bool((cutoffs == cutoffs[0]).all()), np.empty(cutoffs.size))


@inlined
def _score(election: Election, row: int, label: int, times: int) -> float:
    votes = float(election.votes[row, label])
    return votes if election.even else votes / times / election.cutoffs[label]


@kernel
def _elect(election: Election, row: int, times: int, stream: Stream) -> int:
    for label in range(election.scores.size):
        election.scores[label] = _score(election, row, label, times)
    return pick_maximum(election.scores, election.scores.size, 0.0, stream, False)[0]


@entry_point
def elect_all(election: Election, ntree: int, stream: Stream, winners: np.ndarray) -> None:
    """The class of each row that every tree voted on."""
    for row in range(winners.size):
        winners[row] = _elect(election, row, ntree, stream)


@kernel
def update_standings(election: Election, voted: np.ndarray, standings: np.ndarray) -> None:
    """Take account of the vote that each of the `voted` rows just got."""
    for index in range(voted.size):
        row = voted[index]
        standing = standings[row]
        standing["times"] += 1
        best, draws, winner, tied = 0.0, 0, 0, False
        for label in range(election.scores.size):
            score = _score(election, row, label, standing["times"])
            draws += score >= best
            tied = (score == best) | (tied & (score < best))
            winner = label if score > best else winner
            best = score if score > best else best
        standing["draws"], standing["winner"], standing["tied"] = draws, winner, tied


@kernel
def elect_out_of_bag(
    election: Election, standings: np.ndarray, classes: np.ndarray, stream: Stream, errors: np.ndarray
) -> None:
    """Hold the election of every row that has been out of bag; count by class those rows, and the wrong ones."""
    unread = 0
    for row in range(standings.size):
        standing = standings[row]
        if standing["tied"]:
            stream.cursor[0] += unread
            unread = 0
            standing["winner"] = _elect(election, row, standing["times"], stream)
        else:
            unread += standing["draws"]
        if standing["times"]:
            errors[0, classes[row]] += 1
            errors[1, classes[row]] += standing["winner"] != classes[row]
    stream.cursor[0] += unread
