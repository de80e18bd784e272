"""The paper's measures on samples of equal size."""
