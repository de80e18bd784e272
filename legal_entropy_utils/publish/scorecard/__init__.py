"""The paper's claims, each judged by a stated rule."""
