"""Prepared corpora, and draws and folds of equal size."""
