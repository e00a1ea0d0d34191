"""The server of `explore`, asked as its page asks, and as no page should."""

import contextlib
import json
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from commands import mijnlieff
from nodes import wait_until
from processes import pass_on_loopback_alone
from servers import exploring

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("explore")]
ENDLESS = {"game": "mnk:12,4,4"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "board.txt").write_text("xxx/xxx")
    with exploring("pusher@a1", "--gaps", "cross", cwd=folder) as (process, address):
        assert address.endswith("/#gaps=cross&moves=pusher@a1")
        yield psutil.Process(process.pid), urlsplit(address).port


@contextlib.contextmanager
def asking(server, path, body=None, **headers):
    with contextlib.closing(HTTPConnection("127.0.0.1", server[1], timeout=120)) as connection:
        data = body if isinstance(body, str | None) else json.dumps(body)
        connection.request(
            "GET" if body is None else "POST", path, data, {"Content-Type": "application/json"} | headers
        )
        with connection.getresponse() as response:
            yield response


def test_it_listens_on_loopback_alone_and_a_second_is_told_why_it_cannot(server):
    assert {each.laddr.ip for each in server[0].net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
    assert "in use" in mijnlieff("explore", "--no-browser", "--port", server[1], status=1).stderr


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "words"),
    [
        ("/", None, {}, 200, "Analysis board"),
        ("/", None, {"Host": "elsewhere.example"}, 403, "only its own page"),
        ("/", None, {"Host": "localhost.example"}, 403, "only its own page"),
        ("/api/game", {}, {"Origin": "http://elsewhere.example"}, 403, "only its own page"),
        ("/api/game", {}, {"Origin": "http://127.0.0.1:1"}, 403, "only its own page"),
        ("/api/game", {}, {"Origin": "null"}, 403, "only its own page"),
        ("/api/game", {}, {"Content-Type": "text/plain"}, 415, "JSON"),
        ("/board.txt", None, {}, 404, ""),
        ("/../server.py", None, {}, 404, ""),
        ("/api/game", {"layout": "board.txt"}, {}, 400, "board: row 1"),
        ("/api/game", {"layout": ["xx"]}, {}, 400, "expected text"),
        ("/api/values", {"moves": "pusher@b2"}, {}, 400, "outside square"),
        ("/api/game", {"lines": [["a1"]]}, {}, 400, "list of texts"),
        ("/api/reply", {"level": {}}, {}, 400, "level"),
        ("/api/review", {"since": "1"}, {}, 400, "since"),
        ("/api/confirm", {}, {}, 400, "no move"),
        ("/api/game", "[" * 50_000, {}, 400, "JSON object"),
        ("/api/game", {"moves": " " * 70_000}, {}, 413, "limit of 64 kB"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_what_it_answers_and_refuses(server, path, body, headers, status, words):
    with asking(server, path, body, **headers) as response:
        assert response.status == status and words in response.read().decode()
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_searches_are_limited_and_stop_when_the_page_moves_on(server):
    def is_idle():
        before = sum(server[0].cpu_times()[:2])
        time.sleep(0.3)
        return sum(server[0].cpu_times()[:2]) - before < 0.03

    with asking(server, "/api/values", {"game": "tictactoe"}) as response:
        assert json.loads(response.readlines()[-1])["outcome"]["words"] == "a draw"
    wait_until(is_idle, "the kernels to load")
    with contextlib.ExitStack() as open_requests:
        questions = ("values", ENDLESS), ("review", {**ENDLESS, "moves": "a1"}), ("values", {**ENDLESS, "moves": "a2"})
        for name, fields in questions:
            assert open_requests.enter_context(asking(server, f"/api/{name}", fields)).status == 200
        with asking(server, "/api/values", {}) as response:
            assert response.status == 429 and "3 searches" in response.read().decode()
        assert not is_idle()
    wait_until(is_idle, "the searches to stop", 10)


@pytest.mark.parametrize(("moves", "is_best"), [("a1 b2", True), ("a1 c3", False)])
def test_a_guess_is_confirmed_only_if_it_is_best(server, moves, is_best):
    with asking(server, "/api/confirm", {"game": "tictactoe", "moves": moves}) as response:
        assert json.loads(response.read()) == {"isBest": is_best}


def test_the_page_in_a_browser():
    """Chromium looks for a route out once it may reach any address, so these run where there is none."""
    pass_on_loopback_alone(Path(__file__).with_name("in_a_browser.py"))
