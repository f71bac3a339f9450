"""Scoring runs on test sets, and comparing them."""

from lexkit_model.reverse.evaluation._compare import compare
from lexkit_model.reverse.evaluation._evaluate import evaluate
from lexkit_model.reverse.evaluation._report import print_comparison, print_report

__all__ = ["compare", "evaluate", "print_comparison", "print_report"]
