"""The table of gaps, under the name by which the documentation knows it."""

from legal_entropy_utils.analysis.gaps import gap_table as gap_table
