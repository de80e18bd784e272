from .carry_over import earlier_table as earlier_table
from .carry_over import save_tables as save_tables
from .loading import current_study as current_study
from .loading import load_courts as load_courts
from .loading import load_source as load_source
from .loading import prepare_corpora as prepare_corpora
from .pipeline import can_run_models as can_run_models
