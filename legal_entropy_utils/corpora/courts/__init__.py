"""Cleaners for the layouts of particular courts and data sets."""
