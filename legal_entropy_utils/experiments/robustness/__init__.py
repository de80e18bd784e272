"""Whether the gap between the courts outlasts other sizes, settings and explanations."""
