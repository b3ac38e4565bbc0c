"""Each analysis as words, data, tables and figures, to print or to save as a folder."""

from sygno_fast.report.document import Report

__all__ = ["Report"]
