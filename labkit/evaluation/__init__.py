"""Scoring the course's models on any table: pose the problem, choose models, compare them."""

from labkit.evaluation.catalogue import choose_models
from labkit.evaluation.coding import scaled_rows
from labkit.evaluation.problem import Problem, pose_problem
from labkit.evaluation.scoring import compare, summarise, tested_rows

__all__ = [
    "Problem",
    "choose_models",
    "compare",
    "pose_problem",
    "scaled_rows",
    "summarise",
    "tested_rows",
]
