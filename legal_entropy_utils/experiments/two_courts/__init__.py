"""The paper's corpora by held-out bits: learning curves, periods, and the parts of the gap."""
