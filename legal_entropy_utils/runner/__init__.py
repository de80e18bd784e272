"""Jobs, their cache and workers, and safe output. Nothing here knows of entropy."""
