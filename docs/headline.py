"""Redraw the README's picture, headline.png, from the published results."""

from pathlib import Path

from legal_entropy_utils.publish import atlas_figure, open_book, published_atlas

open_book()
figure, _ = atlas_figure(published_atlas(), width=6.4)
figure.savefig(Path(__file__).with_suffix(".png"), dpi=130, facecolor="white")
