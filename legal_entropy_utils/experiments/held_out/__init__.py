"""Held-out bits: what a model of some of a court's decisions needs for the others."""
