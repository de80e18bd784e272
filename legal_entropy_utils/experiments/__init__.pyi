from .gaps import gap_table as gap_table
from .traditions.excerpts import common_form as common_form
from .two_courts.settings import TOKEN_KINDS as TOKEN_KINDS
