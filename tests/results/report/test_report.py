"""`report`, with its page opened in the system's Chromium."""

import json
import re
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from statistics import median

import pyarrow.parquet as pq
import pytest
from edited_runs import edited_run
from nodes import wait_until
from paths import DATA
from runs import make_proof, make_runs
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from mijnlieff import Rules
from mijnlieff.cli.main import main
from mijnlieff.cluster import match
from mijnlieff.games import make_game
from mijnlieff.jobs import Atlas, Count, Solve
from mijnlieff.results import compare_runs
from mijnlieff.results.data import ATLASES, PROOFS
from mijnlieff.results.report.page import page as page_of
from mijnlieff.results.store.reader import read_run

pytestmark = pytest.mark.usefixtures("coarse_counts")

HAND = "pusher=1,straight=1,diagonal=1,puller=1"
SMALL = Rules("xxx/xxx/xxx", HAND)
BOARDS = (SMALL, Rules("xxx/.../xxx", HAND), Rules("xxxxxxxx", "pusher=1,diagonal=2"))
JOBS = {
    "solve": Solve((SMALL,), depth=2),
    "deep": Solve((SMALL,), depth=3),
    "shallow": Solve((SMALL,), depth=0),
    "later": Solve((SMALL,), "pusher@c3", 1),
    "over": Solve((make_game("tictactoe"),), "a1 a2 b1 b2 c1", 2),
    "tictactoe": Solve((make_game("tictactoe"),), depth=2),
    "count": Count((SMALL,)),
    "atlas": Atlas(BOARDS, depth=2),
    "reaches": Atlas(tuple(replace(SMALL, reach=each) for each in ("pusher=o", "", "pusher=knight")), depth=1),
    "margins": Atlas(BOARDS, depth=0),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_runs(tmp_path_factory.mktemp("runs"), JOBS, "solve")


def page_beside(run):
    return run.with_name(f"{run.name}-report.html")


class Page:
    def __init__(self, browser, run, width=1100, address="", height=800, is_written=False, flags=()):
        assert is_written or main(["report", str(run), *flags]) == 0
        self.browser = browser
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get("about:blank")
        browser.get(page_beside(run).as_uri() + address)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, expression="e.textContent"):
        return self.browser.execute_script(
            f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})", selector
        )

    def squares(self, section):
        """What is written on each move's square."""
        return dict(self.each(f"{section} [data-move]", "[e.dataset.move, e.innerText.split(/\\s+/).join(' ')]"))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()


@pytest.fixture
def open_page(browser, folder):
    yield lambda run, **options: Page(browser, folder / run, **options)
    assert browser.get_log("browser") == []  # No script failed, and nothing was fetched or refused.


def expected_squares(position):
    margins = {move: position.play(move).margin() for move in position.legal_moves()}
    return {
        move: f"{'1st' if each > 0 else '2nd'} by {abs(each)}" if each else "draw" for move, each in margins.items()
    }


def test_every_first_move_and_reply_shows_its_margin(open_page):
    page, start = open_page("solve"), SMALL.start()
    assert page.one("h1").text.lower() == SMALL.in_words(start.margin())
    assert page.squares("#first-moves") == expected_squares(start)
    assert len(page.each("#first-moves figure")) == 4
    for move in start.legal_moves():
        page.each(f'#first-moves [data-move="{move}"]', "e.click()")
        assert page.squares("#replies") == expected_squares(start.play(move)), move


def test_squares_lie_as_on_the_board(open_page):
    page = open_page("tictactoe")
    page.one('#first-moves [data-move="c3"]').click()
    assert page.squares("#replies") == {"b2": "draw"} | dict.fromkeys(
        ["a1", "b1", "c1", "a2", "c2", "a3", "b3"], "1st wins"
    )
    assert page.each("#replies .best", "e.dataset.move") == ["b2"]
    a1, b1, a2 = (page.one(f'#first-moves [data-move="{move}"]').rect for move in ("a1", "b1", "a2"))
    assert a1["x"] == a2["x"] < b1["x"] and a2["y"] < a1["y"] == b1["y"]


def test_the_keyboard_is_enough(open_page):
    page = open_page("solve")
    # The keys step over the closed centre.
    page.press(Keys.TAB, Keys.TAB, Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER)
    assert page.one("#replies h2").text.startswith("After straight@c2: ")
    assert page.each('#first-moves [aria-pressed="true"]', "e.dataset.move") == ["straight@c2"]
    shared = open_page("solve", address="#" + page.browser.current_url.partition("#")[2])
    assert shared.one("#replies h2").text.startswith("After straight@c2: ")


def test_the_gallery_says_who_wins_and_opens_a_board(open_page):
    page = open_page("atlas")
    starts = [each.start() for each in BOARDS]
    verdicts = [SMALL.in_words(each.margin()).removeprefix("the ").capitalize() for each in starts]
    assert page.each(".card b") == verdicts
    page.one(".card:nth-child(3)").click()
    assert page.squares("#first-moves") == expected_squares(starts[2])
    page.one('#first-moves [data-move="diagonal@a1"]').click()
    assert "The second player has no legal square and passes" in page.one("#replies").text
    assert page.squares("#replies") == expected_squares(starts[2].play("diagonal@a1"))


def test_where_the_work_went(open_page, folder):
    page, rows = open_page("solve"), read_run(folder / "solve").subtrees
    assert len(page.each("#nodes rect")) == len(page.each("#timeline rect")) == len(rows)
    assert page.each("#heaviest td")[1] == f"{max(row.nodes for row in rows):,}"
    assert page.each("#heaviest td")[4] == rows[0].host
    assert f"a median of {median(row.nodes for row in rows):,g}." in page.one("main").text
    assert open_page("count").each("#openings th")[3:6] == ["nodes", "time", "hosts"]
    assert set(open_page("count").each("#openings td.words")) == {rows[0].host}
    games = open_page("count").each("#openings td:nth-child(2)")
    assert sum(int(each.replace(",", "")) for each in games) == sum(
        row.games for row in read_run(folder / "count").subtrees
    )


def test_a_deep_solve_shows_each_openings_work(open_page, folder):
    page = open_page("deep")
    for depth, rows in (1, "#ranking tbody tr"), (2, "#openings tbody tr"):
        cells = page.each(rows, "[e.cells[0].firstChild.textContent, e.querySelector('[data-name=nodes]').textContent]")
        openings = compare_runs(folder / "deep", depth=depth)["openings"]
        assert dict(cells) == {each["moves"]: f"{each['nodes']:,}" for each in openings if each["nodes"]}


def test_hosts_are_listed_by_their_share_of_the_work(open_page, folder, tmp_path):
    numbers = count()

    def spread(row):
        host = "abcde"[next(numbers) % 5]
        return row._replace(host=host, nodes=10 ** "abcde".index(host))

    page = open_page(edited_run(folder / "deep", tmp_path, spread))
    assert page.each(".host b") == list("edcba")
    assert re.fullmatch(r"e [89]\d%, d \d+%, c \d%, 2 more 0%", page.each("#openings td.words")[0])


@pytest.mark.parametrize("width", [360, 600, 750, 900, 1000, 1200])
def test_a_matchs_table_can_be_read_at_any_width_and_leads_with_the_chosen_move(open_page, folder, width):
    match(make_game("tictactoe"), games=20, out=folder / "match", executor="threads", progress=False)
    page = open_page("match", width=width, flags=["--first-move", "c3"])
    assert page.each("h2")[0] == "After c3" and page.each("h2", "e.getBoundingClientRect().top")[0] < 700
    assert set(page.each("section:first-of-type td:first-child")) == {"a1", "b1", "c1", "b2", "c2"}
    assert page.each("html", "e.scrollWidth <= e.clientWidth") == [True]
    heights = page.each("section:first-of-type td", "e.offsetHeight")
    assert max(heights) < 60 and "≈" in page.one("section tbody").text


def test_an_unfinished_run_guesses_nothing(open_page, folder):
    page = open_page("unfinished")
    shown, truth = page.squares("#first-moves"), expected_squares(SMALL.start())
    assert "unfinished: it has 30 of" in page.one("#unfinished").text
    assert "?" in shown.values() and shown.items() & truth.items()
    tree = read_run(folder / "unfinished").tree()
    assert all((text == truth[move]) == (tree.margin(SMALL.parse(move)) is not None) for move, text in shown.items())
    assert page.each("#first-moves .best") == []


@pytest.mark.parametrize("name", [*JOBS, "unfinished", "empty", "empty-count"])
def test_every_kind_of_run_fits_a_phone(open_page, name):
    page = open_page(name, width=340)
    assert page.each("html", "e.scrollWidth <= e.clientWidth") == [True]
    assert max(page.each("html, td", "e.getBoundingClientRect().right")) <= 340
    assert min(page.each(".square", "e.offsetWidth")) >= 24
    assert min(page.each(":not(.partial) > :is(small, b, .edge, td)", "parseFloat(getComputedStyle(e).fontSize)")) >= 11
    assert not re.search(r"undefined|null|NaN|false", page.one("main").text)


def test_text_from_a_runs_files_stays_text(open_page, folder, tmp_path):
    odd = "</script></title><img src=x onerror=\"document.title='run'\"><!--" + "x" * 200
    page = open_page(edited_run(folder / "solve", tmp_path, lambda row: row._replace(host=odd), version=odd), width=340)
    assert page.each(".host b") == [odd] and odd in page.each("footer")[0]
    assert page.each("img") == [] and page.each("html", "e.scrollWidth <= e.clientWidth") == [True]


def test_a_run_of_100_000_rows_on_many_hosts_makes_a_small_page(open_page, folder, tmp_path):
    numbers, began = count(), datetime(2020, 1, 1, tzinfo=UTC)

    def spread(row):
        number = next(numbers)
        started = began + timedelta(seconds=number / 100, days=number >= 50_000)  # The run is resumed the next day.
        return row._replace(host=f"node{number % 50}", started=started, seconds=0.9)

    repeat = 100_000 // len(read_run(folder / "solve").subtrees) + 1
    run = read_run(folder / "solve")
    many = replace(run, rows={SMALL: [spread(row) for row in run.subtrees * repeat]})
    page_beside(tmp_path).write_text(page_of(many))
    page = open_page(tmp_path, is_written=True)
    assert page_beside(tmp_path).stat().st_size < 150_000
    assert page.each(".host b")[-1] == "27 other hosts" and "up to 2 at once" in page.each(".host")[0]
    assert re.fullmatch(r"1,00\d\.\d s", page.each(".axis span")[-1])  # The night is left out.


def test_where_the_page_goes(folder, tmp_path, capsys):
    copy = shutil.copy(folder / "solve" / "subtrees.parquet", tmp_path / "mine.parquet")
    assert main(["report", str(copy), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"out": str(tmp_path / "mine-report.html"), "finished": True}
    assert main(["report", str(copy), "--out", str(tmp_path / "page.html")]) == 0
    assert (tmp_path / "page.html").read_text() == (tmp_path / "mine-report.html").read_text()
    assert main(["report", str(copy), "--out", str(copy)]) == 2 and read_run(copy).is_finished
    assert main(["report", str(copy), "--out", str(tmp_path / "no" / "page.html")]) == 1
    assert main(["report", str(tmp_path / "nowhere")]) == 2


@pytest.mark.parametrize("text", ["", "<!doctype html>\n<p>My site</p>", "<footer>From mijnlieff solve</footer>"])
@pytest.mark.parametrize("name", ["index.html", "mine-report.html"])
def test_a_file_that_is_not_a_report_is_never_replaced(folder, tmp_path, capsys, name, text):
    run = shutil.copytree(folder / "shallow", tmp_path / "mine")
    (tmp_path / name).write_text(text)
    flags = ["--out", str(tmp_path / name)] if name == "index.html" else []
    assert main(["report", str(run), *flags]) == 2
    assert "is not a mijnlieff report" in capsys.readouterr().err and (tmp_path / name).read_text() == text


def test_an_earlier_report_is_replaced_even_through_a_link(folder, tmp_path):
    shutil.copy(DATA / "format-1" / "report.html", tmp_path / "page.html")
    (tmp_path / "link.html").symlink_to("page.html")
    for run, name in ("tictactoe", "page.html"), ("shallow", "link.html"):
        assert main(["report", str(folder / run), "--out", str(tmp_path / name)]) == 0
        assert (tmp_path / "page.html").read_text() == page_of(read_run(folder / run))


def test_a_proof_shows_bounds_a_best_move_and_its_share_of_the_work(browser, tmp_path):
    page = Page(browser, make_proof(tmp_path / "part", Rules().start(), 30_000, stop_after=150).path)
    assert re.search("settled [1-7] of 8 first moves", page.one("#unfinished").text)
    assert set(page.squares("#first-moves").values()) == {"?", "2nd by ≥1"}
    page = Page(browser, make_proof(tmp_path / "part", Rules().start(), 30_000).path)
    assert page.one("h1").text == "The second player wins by 1 line"
    assert "A best move: straight@a1. The proof needed" in page.one(".gloss").text
    assert page.each("#first-moves .best", "e.dataset.move") == [
        f"straight@{name}" for name in ("a4", "d4", "a1", "d1")
    ]
    assert len(set(page.each("#timeline rect", "e.getAttribute('fill')"))) >= 8


def test_a_proof_gives_each_first_moves_reply_and_time_and_a_timeline_of_them(open_page, tmp_path):
    shutil.copy(next(path for path in PROOFS if path.stem == "5x5-twelve"), tmp_path / "subtrees.parquet")
    page, run = open_page(tmp_path, width=340), read_run(tmp_path)
    rows = page.each("#ranking tbody tr", "[...e.cells].map(cell => cell.textContent)")
    assert len(rows) == 12 and max(page.each("html, td", "e.getBoundingClientRect().right")) <= 340
    for move, _, reply, _, time in ([cell.split()[0] for cell in row] for row in rows):
        assert run.tree().winner(run.tree().root.after([move, reply])) == "second"
        assert time == f"{sum(row.seconds for row in run.subtrees if row.first_move == move):,.1f}"
    assert len(set(page.each("#timeline path", "e.getAttribute('fill')"))) > 12


def test_a_bound_that_proves_no_winner_names_none(open_page, tmp_path):
    shutil.copy(next(path for path in PROOFS if path.stem == "cup-ten"), tmp_path / "subtrees.parquet")
    page = open_page(tmp_path, address="#1/diagonal@a1")
    assert page.squares("#first-moves")["diagonal@a1"] == "1st can't win 2+"
    assert page.one("#replies h2").text == "After diagonal@a1: the first player can't win by more than 1 line"
    assert not page.each("#ranking td.reply") and "stores a reply only if" in page.one("#board").text
    for width in 340, 1100:
        labels = open_page(tmp_path, width=width).each(".square > *", "e.offsetWidth <= e.parentNode.clientWidth")
        assert labels and all(labels)


def test_a_reply_that_a_proof_has_not_stored_is_said_to_be(open_page, tmp_path):
    shutil.copy(next(path for path in PROOFS if path.stem == "5x5-eight"), tmp_path / "subtrees.parquet")
    replies = open_page(tmp_path).each("#ranking td.reply")
    assert all(replies) and "found, but not stored" in replies and any("@" in each for each in replies)


def test_other_programs_still_read_the_runs_folder(folder):
    assert main(["report", str(folder / "solve")]) == 0
    # This is how pandas reads a folder.
    assert pq.read_table(folder / "solve").num_rows == read_run(folder / "solve").expected


def test_an_address_in_any_case_works_and_a_wrong_one_is_said_to_be(open_page):
    page = open_page("solve", address="#1/Pusher@C1")
    assert page.one("#replies h2").text.startswith("After pusher@c1") and not page.one("#bad-address").text
    assert "no move pusher@b2" in open_page("solve", address="#1/pusher@b2").one("#bad-address").text
    assert "no board 4" in open_page("atlas", address="#4/pusher@a1").one("#bad-address").text


def test_back_returns_to_the_gallery_which_keeps_the_board(open_page):
    page = open_page("atlas")
    for number in (2, 3):
        page.one(f".card:nth-child({number})").click()
    page.browser.back()
    wait_until(lambda: page.each(".card:focus small"), "the gallery", 5)
    assert page.browser.current_url.endswith("#boards") and page.one("#chosen").text.startswith("Board 3")
    assert page.each(".card:focus small") == page.each('.card[aria-pressed="true"] small')
    page.one(".card:nth-child(1)").click()
    page.one("#board .note .link").click()
    assert page.each(".card:focus small")[0].startswith("Board 1")


@pytest.mark.parametrize("size", [{"width": 1366, "height": 640}, {"width": 360, "height": 640}])
def test_a_file_opens_on_a_chosen_move_with_its_replies_in_sight(open_page, size):
    def is_in_sight():
        return 0 <= page.each("#replies .square", "e.getBoundingClientRect().top")[0] < size["height"] - 36

    page = open_page("solve", flags=["--first-move", "1.Diag C2!"], **size)
    assert page.one("#replies h2").text.startswith("After diagonal@c2") and is_in_sight()
    page.browser.execute_script("scrollTo(0, 0)")
    page.each('#first-moves [data-move="pusher@a3"]', "e.click()")
    assert is_in_sight()


def test_on_a_laptop_a_chosen_move_and_all_its_replies_are_on_the_screen(open_page):
    page = open_page("solve", width=1280)
    page.one('#first-moves [data-move="pusher@a3"]').click()
    edges = page.each(".square", "[e.getBoundingClientRect().top, e.getBoundingClientRect().bottom]")
    assert len(edges) == 72 and all(0 <= top < bottom <= 800 for top, bottom in edges)


def test_squares_invite_no_click_without_replies_and_results_need_no_script(open_page, folder):
    page = open_page("later")
    assert page.squares("#first-moves") and not page.each("#board button")
    plain = page_beside(folder / "later").read_text().partition("<noscript>")[2].partition("</noscript>")[0]
    after = SMALL.parse("pusher@c3 pusher@a1")
    assert re.search(f"<td>pusher@a1</td><td[^>]*>{SMALL.in_words(after.margin())}</td>", plain)


def test_boards_have_their_names_and_the_shipped_atlas_says_that_it_is(open_page, tmp_path):
    assert open_page("tictactoe").one(".subject").text == "Tic-tac-toe"
    assert ">5 in a row on 8×8<" in page_of(read_run(next(path for path in PROOFS if path.stem == "mnk-8-8-5")))
    assert not open_page("atlas").each("#shipped")
    shutil.copy(ATLASES["cross"], tmp_path / "subtrees.parquet")
    page = open_page(tmp_path)
    assert "ships with" in page.one("#shipped").text and "(ring)" in page.one("#gallery").text


def test_each_board_of_an_atlas_has_its_own_tiles_and_fairness_and_the_gallery_sorts(open_page, folder):
    page = open_page("reaches")
    ranked = compare_runs(folder / "reaches", sort="best", depth=0)["openings"]
    Select(page.one("#sort")).select_by_value("best")
    assert page.each(".card", "Number(e.dataset.board)") == [row["board"] for row in ranked] != [1, 2, 3]
    rules = {1: "nowhere, and so passes", 2: "anywhere but next to it", 3: "a knight's move away"}
    for row in ranked:
        page.one(f'.card[data-board="{row["board"]}"]').click()
        assert page.each("#first-moves figcaption small")[0] == f"next: {rules[row['board']]}"
        assert f"kept by {row['best_first_moves']} of 32 first moves" in page.one("#fairness").text
        assert page.each('.card[aria-pressed="true"]', "Number(e.dataset.board)") == [row["board"]]
