"""Workers, their cache, notebooks and safe output. Nothing here knows of entropy."""
