from .draws import Draw as Draw
from .folds import Fold as Fold
from .folds import capacity as capacity
from .folds import stretch_folds as stretch_folds
from .held_out_corpus import HeldOutCorpus as HeldOutCorpus
