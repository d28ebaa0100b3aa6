"""From a user's annotated files to splits, a config that suits them, and a report."""

from .plan import plan_config
from .report import DataReport, report_on
from .splits import read_splits

__all__ = ["DataReport", "plan_config", "read_splits", "report_on"]
