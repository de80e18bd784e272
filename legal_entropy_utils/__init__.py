"""Measure the entropy of legal language, and of any other."""

import lazy_loader

# The stub lists the names. Each is imported on first use, so that `--help` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
