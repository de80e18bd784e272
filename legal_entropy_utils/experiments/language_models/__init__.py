"""Pretrained models guess characters, and fill gaps in the corpora."""
