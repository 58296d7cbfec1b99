"""The two papers' experiments, rerun beside their published figures."""

from workbench.reproduce.report import report_of, write_report
from workbench.reproduce.reproduction import Reproduction, reproduce

__all__ = ["Reproduction", "report_of", "reproduce", "write_report"]
