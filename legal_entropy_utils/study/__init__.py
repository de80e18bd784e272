"""A study from its file to its results: settings, corpora, experiments and the results folder."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
