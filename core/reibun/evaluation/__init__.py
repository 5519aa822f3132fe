"""Measures how well examples are extracted."""

from reibun.evaluation.report import Report, Score
from reibun.evaluation.runs import cross_validate, evaluate
from reibun.evaluation.scoring import score

__all__ = ["Report", "Score", "cross_validate", "evaluate", "score"]
