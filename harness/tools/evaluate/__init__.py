"""`eval` and `limbench.evaluate`: a variant's results for a user's own operands."""

from limbench.harness.tools.evaluate.evaluation import Evaluation
from limbench.harness.tools.evaluate.evaluator import Evaluator

__all__ = ["Evaluation", "Evaluator"]
