from .alphabet import ALPHABET as ALPHABET
from .citations import mask_citations as mask_citations
from .phrases import MIN_COUNT as MIN_COUNT
from .phrases import THRESHOLDS as THRESHOLDS
from .phrases import join_phrases as join_phrases
from .tokens import SHORTEST_SENTENCE as SHORTEST_SENTENCE
from .tokens import token_sentences as token_sentences
from .tokens import tokenise as tokenise
