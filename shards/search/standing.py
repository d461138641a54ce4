"""What happened outranks what was planned, and reference comes after the campaign's own."""

import numpy as np

HAPPENED, PLANNED, REFERENCE = b"hpr"
_GAINS = np.zeros(256)
_GAINS[[HAPPENED, PLANNED, REFERENCE]] = 0.05, -0.05, -0.4


def by_standing(scores: np.ndarray, standings: np.ndarray, coverage: np.ndarray) -> np.ndarray:
    """`coverage` is the share of the query's words that each shard has."""
    weighted = scores + _GAINS.take(standings) * np.abs(scores)
    _lift_account_over_plans(weighted, standings, coverage)
    reference = standings == REFERENCE
    if reference.any() and (complete := ~reference & (coverage == 1)).any():
        # However often a rulebook repeats the words, the three best own shards with them all lead.
        ceiling = np.sort(weighted[complete])[-3:][0] - 0.001
        weighted[reference] -= max(0, weighted[reference].max() - ceiling)
    return weighted


def _lift_account_over_plans(
    scores: np.ndarray, standings: np.ndarray, coverage: np.ndarray
) -> None:
    """Plans are terse, so a small weight does not put the longer account of the outcome first."""
    planned = np.flatnonzero((standings == PLANNED) & (coverage > 0))
    if not len(planned):
        return
    plan = planned[scores[planned].argmax()]
    as_relevant = (coverage >= coverage[plan]) & (coverage > 0.5)
    accounts = np.flatnonzero((standings == HAPPENED) & as_relevant)
    if len(accounts):
        account = accounts[scores[accounts].argmax()]
        scores[account] = max(scores[account], scores[plan] + 0.001)
