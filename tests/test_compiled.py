import runpy

import pytest
from typer.testing import CliRunner

from legal_entropy_utils import cli
from legal_entropy_utils.compiled import compiled


@pytest.mark.parametrize("share_left", [0, 0.5])
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_file_is_made_anew(tmp_path, monkeypatch, suffix, share_left):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    (tmp_path / "kernel.py").write_text("def twice(number):\n    return 2 * number\n")
    twice = runpy.run_path(str(tmp_path / "kernel.py"), run_name="__main__")["twice"]
    assert compiled(twice)(4) == 8
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[: int(share_left * file.stat().st_size)])
    for hits in (0, 1):
        kernel = compiled(twice)
        assert kernel(4) == 8
        assert kernel.stats.cache_hits.total() == hits


def test_a_file_that_ends_early_is_not_taken_for_the_users_abort(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise EOFError("Ran out of input")

    monkeypatch.setattr("legal_entropy_utils.study.pipeline.connect", fail)
    arguments = ["run", "--out", str(tmp_path / "out"), "--scheduler", "unused"]
    outcome = CliRunner().invoke(cli.app, arguments)
    assert "Aborted" not in outcome.output
    assert isinstance(outcome.exception.__cause__, EOFError)
