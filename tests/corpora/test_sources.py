import gzip
import hashlib
import http.server
import socket
import threading
import zipfile
import zlib
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from legal_entropy_utils.corpora import sources
from legal_entropy_utils.corpora.sources import (
    ContentDigest,
    Source,
    announce_downloads,
    locate,
    read_source,
)
from legal_entropy_utils.errors import InputError

BODY = b"an archive" * 1000
REPOSITORY = f"owner/name/archive/{'a' * 40}.tar.gz"


def source(url="http://127.0.0.1/court.zip", **settings):
    return Source(url=url, mirror_file="court.zip", **{"members": r"data/[^/]+\.txt", **settings})


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


@pytest.fixture(autouse=True)
def no_proxy_and_no_waiting(monkeypatch):
    monkeypatch.setattr(sources, "RETRY_SECONDS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server():
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            fault = "" if "once" in self.path and len(requests) > 1 else self.path
            body = b"\n<!DOCTYPE html><p>Please log in" if "page" in fault else BODY
            self.send_response(404 if "missing" in fault else 503 if "busy" in fault else 200)
            if "/archive/" not in self.path:  # GitHub states no length for these.
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:100] if "cut" in fault else body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}", requests
        running.shutdown()


def test_a_download_shows_progress_and_is_cached(tmp_path, server, capsys):
    address, requests = server
    for _ in range(2):
        assert locate("court", source(f"{address}/a.zip"), None, tmp_path).read_bytes() == BODY
    assert requests == ["/a.zip"]
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "megabytes", "size"),
    [
        ("a.zip", 7, "0.01 MB."),
        (REPOSITORY, 7, "at least 7 MB; the whole repository is fetched"),
        (REPOSITORY, None, "size unknown."),
    ],
)
def test_a_download_first_states_the_servers_size_or_else_the_studys(
    tmp_path, server, capsys, file, megabytes, size
):
    court = source(f"{server[0]}/{file}", megabytes=megabytes)
    assert locate("court", court, None, tmp_path).read_bytes() == BODY
    before_progress_bar = capsys.readouterr().err.partition("\r")[0]
    assert f"Downloading court: {size}" in before_progress_bar
    locate("court", court, None, tmp_path)
    assert not capsys.readouterr().err


def test_pending_downloads_are_announced_together_and_each_url_once(tmp_path, server, capsys):
    address, requests = server
    shared = source(f"{address}/{REPOSITORY}", megabytes=10)
    study = {
        "one": shared,
        "books": source(f"{address}/books.zip", megabytes=4.3),
        "two": shared.model_copy(update={"one_in": 2}),
        "mirrored": Source(url=f"{address}/b.zip", mirror_file="b.zip"),
    }
    (tmp_path / "b.zip").touch()
    announce_downloads(study, tmp_path, tmp_path / "cache")
    listed = [line for line in capsys.readouterr().err.splitlines() if line.startswith(" ")]
    assert [line.split(";")[0] for line in listed] == [
        "  one and two: at least 10 MB",
        "  books: 4.3 MB",
    ]
    assert not requests
    for name, entry in study.items():
        locate(name, entry, tmp_path, tmp_path / "cache")
    assert len(requests) == 2
    capsys.readouterr()
    announce_downloads(study, tmp_path, tmp_path / "cache")
    assert not capsys.readouterr().err


def test_the_mirror_serves_what_it_has_and_the_rest_is_downloaded(tmp_path, server):
    address, requests = server
    court, cache = source(f"{address}/a.zip"), tmp_path / "cache"
    (tmp_path / "court.zip").write_bytes(b"mirrored")
    assert locate("court", court, tmp_path, cache).read_bytes() == b"mirrored"
    assert not requests
    (tmp_path / "court.zip").unlink()
    assert locate("court", court, tmp_path, cache).read_bytes() == BODY


def test_a_mistyped_mirror_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        locate("court", source(), tmp_path / "mirorr", tmp_path)


@pytest.mark.parametrize("file", ["busy-once.zip", "cut-once.zip"])
def test_a_passing_fault_is_tried_again(tmp_path, server, file):
    assert locate("court", source(f"{server[0]}/{file}"), None, tmp_path).read_bytes() == BODY
    assert len(server[1]) == 2


@pytest.mark.parametrize(
    ("file", "cause", "attempts"),
    [
        ("missing.zip", "HTTP 404", 1),
        ("page.zip", "sent a web page", 1),
        ("busy.zip", "HTTP 503", 3),
        ("cut.zip", "cut.zip", 3),
    ],
)
def test_a_failed_download_leaves_nothing_in_the_cache(tmp_path, server, file, cause, attempts):
    with pytest.raises(InputError, match=cause):
        locate("court", source(f"{server[0]}/{file}"), None, tmp_path)
    assert not list(tmp_path.iterdir())
    assert len(server[1]) == attempts


@pytest.fixture
def scripted():
    """A server that gives these answers in turn, each as a status, headers and a body."""
    answers = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answers.pop(0)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield source(f"http://127.0.0.1:{running.server_port}/a.zip"), answers
        running.shutdown()


@pytest.mark.parametrize(
    ("asked", "wait"), [("40", 40), (formatdate(1070, usegmt=True), 70), ("soon", 0), ("-5", 0)]
)
def test_a_busy_server_gets_the_time_that_it_asks_for(tmp_path, scripted, monkeypatch, asked, wait):
    (court, answers), waits = scripted, []
    monkeypatch.setattr(sources, "time", SimpleNamespace(sleep=waits.append, time=lambda: 1000))
    answers += [(429, {"Retry-After": asked}, b""), (200, {}, BODY)]
    assert locate("court", court, None, tmp_path).read_bytes() == BODY
    assert waits == [wait]


def test_a_server_that_asks_for_an_hour_is_not_asked_again(tmp_path, scripted):
    court, answers = scripted
    answers += [(503, {"Retry-After": "3600"}, b""), (200, {}, BODY)]
    with pytest.raises(InputError, match="HTTP 503"):
        locate("court", court, None, tmp_path)
    assert len(answers) == 1


def test_an_archive_that_was_cut_off_unnoticed_is_downloaded_anew(tmp_path, scripted):
    (court, answers), cache = scripted, tmp_path / "cache"
    whole = zipped(tmp_path / "a.zip", {"data/a.txt": BODY}).read_bytes()
    answers += [(200, {}, whole[:500]), (200, {}, whole)]
    with pytest.raises(InputError, match="run again"):
        list(read_source("court", court, locate("court", court, None, cache)))
    archive = locate("court", court, None, cache)
    assert list(read_source("court", court, archive)) == [("data/a.txt", BODY)]


def test_a_damaged_file_in_a_mirror_is_kept(tmp_path):
    (tmp_path / "court.zip").write_bytes(b"PK\x03\x04 cut off")
    with pytest.raises(InputError, match="damaged"):
        list(read_source("court", source(), locate("court", source(), tmp_path, tmp_path / "c")))
    assert (tmp_path / "court.zip").exists()


def test_offline_names_the_url_and_the_way_out(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/a.zip"
        with pytest.raises(InputError, match=f"{url}.*court.zip.*--mirror"):
            locate("court", source(url), None, tmp_path)


def test_the_digest_ignores_order_top_folder_and_other_files(tmp_path):
    listing = "".join(
        f"{hashlib.sha256(name.encode()).hexdigest()}  data/{name}.txt\n" for name in "ab"
    )
    pinned = source(digest=hashlib.sha256(listing.encode()).hexdigest())
    mirror = {"data/a.txt": "a", "data/b.txt": "b"}
    upstream = {"top/data/b.txt": "b", "top/old/data/c.txt": "c", "top/data/a.txt": "a"}
    for files in (mirror, upstream):
        read = read_source("court", pinned, zipped(tmp_path / "a.zip", files))
        assert dict(read) == {"data/a.txt": b"a", "data/b.txt": b"b"}
    for files in (mirror | {"data/a.txt": "A"}, mirror | {"data/c.txt": ""}, {"data/a.txt": "a"}):
        with pytest.raises(InputError, match="pinned content"):
            list(read_source("court", pinned, zipped(tmp_path / "a.zip", files)))


def test_selection_by_name_checksum_and_header_year(tmp_path):
    years = {f"{year}.txt": year for year in range(1900, 1960)}
    files = {f"data/{name}": f"::decision_year:: {year}\n" for name, year in years.items()}
    selection = source(one_in=4, header_years=(1924, 1950))
    read = dict(read_source("court", selection, zipped(tmp_path / "a.zip", files)))
    assert read
    assert list(read) == [
        f"data/{name}"
        for name, year in years.items()
        if 1924 <= year <= 1950 and zlib.crc32(name.encode()) % 4 == 0
    ]


def test_an_archive_without_the_members_is_refused_even_unpinned(tmp_path):
    with pytest.raises(InputError, match="none of the files"):
        list(read_source("court", source(), zipped(tmp_path / "a.zip", {"other.txt": "a"})))


def test_a_file_of_lines_reports_the_digest_of_its_content(tmp_path):
    path, seen = tmp_path / "cached", ContentDigest()
    path.write_bytes(gzip.compress(b"1\n2\n"))
    dump = source("http://127.0.0.1/cases.jsonl.gz", members=None)
    assert list(read_source("dump", dump, path, seen)) == [("cases.jsonl.gz", b"1\n2\n")]
    listing = hashlib.sha256(b"1\n2\n").hexdigest() + "  cases.jsonl.gz\n"
    assert seen.hexdigest() == hashlib.sha256(listing.encode()).hexdigest()


@pytest.mark.parametrize(
    "setting", [{"members": "("}, {"digets": "0"}, {"mirror_file": "../a"}, {"one_in": 0}]
)
def test_bad_settings_are_refused(setting):
    with pytest.raises(ValidationError):
        Source(**{"url": "http://127.0.0.1/a.zip", "mirror_file": "a.zip", **setting})
