"""The analysis board, used as a player would. `test_server.py` runs these in a network of their own."""

from urllib.parse import quote, urlsplit

import pytest
from chromium import chromium
from nodes import wait_until
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from servers import exploring

from mijnlieff import Position, Rules, analyse

GAME = "pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 puller@d4 puller@c4"


class Page:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def open(self, fields="", width=1200):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.browser.get(f"{self.address}board.css")
        self.browser.execute_script("sessionStorage.clear()")
        self.browser.get(f"{self.address}#{fields}")
        self.wait(lambda: self.each(".square"))
        return self

    def wait(self, condition):
        return wait_until(condition, "the page", 90)

    def each(self, selector, expression="e.textContent"):
        return self.browser.execute_script(
            f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})", selector
        )

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def click(self, name):
        self.one(f'[data-focus="{name}"]').click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def reaches(self, moves, *, with_values=True):
        self.wait(
            lambda: self.each("#copy-moves", "e.value") == [moves] and (not with_values or self.each("#best-line"))
        )

    def squares(self):
        return dict(self.each("[data-move]", "[e.dataset.move, e.innerText.split(/\\s+/).join(' ')]"))


@pytest.fixture(scope="module")
def browser():
    with chromium(reaches_loopback=True) as browser:
        yield browser


@pytest.fixture(scope="module")
def address():
    with exploring() as (_, address):
        yield address


@pytest.fixture
def page(browser, address):
    yield Page(browser, address)
    assert [each for each in browser.get_log("browser") if each["source"] != "network"] == []


def test_each_tile_shows_every_squares_result_and_pointing_shows_where_it_sends(page):
    position = Position.parse(GAME)
    page.open(f"moves={GAME}").reaches(GAME)
    shown = {}
    for tile in ("pusher", "straight", "diagonal"):
        page.click(f"second {tile}")
        shown |= page.squares()
    margins = {option.move: option.margin for option in analyse(position).options}
    assert shown == {
        move: f"{'1st' if by > 0 else '2nd'} by {abs(by)}" if by else "draw" for move, by in margins.items()
    }
    ActionChains(page.browser).move_to_element(page.one('[data-move="diagonal@c3"]')).perform()
    assert sorted(page.each(".sent", "e.dataset.focus")) == ["a1", "b2", "b4", "d2"]
    page.click("toggle")
    page.wait(lambda: set(page.squares().values()) == {""})
    assert not page.each("#best-line") and "wins" not in page.one("main").get_attribute("innerHTML")


def test_moves_side_lines_the_keyboard_back_and_reload(page):
    page.open().reaches("")
    page.click("a1")
    page.reaches("pusher@a1")
    page.browser.execute_script("document.querySelector('button.square').focus()")
    page.press("2", Keys.ARROW_RIGHT, Keys.ENTER)
    page.reaches("pusher@a1 straight@b4")
    page.press(",")
    page.reaches("pusher@a1")
    page.click("second straight")
    page.click("d1")
    page.reaches("pusher@a1 straight@d1")
    page.browser.refresh()
    page.reaches("pusher@a1 straight@d1")
    assert page.each(".side-line .move") == ["2nd straight@d1"]
    page.browser.back()
    page.reaches("pusher@a1")
    page.press(Keys.END)
    page.reaches("pusher@a1 straight@b4")
    assert page.each("#copy-diagram", "e.value") == [".s../..../..../P... last=b4"]


def test_the_best_line_can_be_stepped_through_to_its_scoring_lines(page):
    page.open(f"moves={GAME}").reaches(GAME)
    page.one("#best-line .move").click()
    page.wait(lambda: len(page.each("#move-list .move")) > 8)
    page.press(Keys.END)
    page.wait(lambda: page.each("#result") == ["The game is over: the first player wins by 2 lines."])
    assert len(page.each("#lines .by-first")) - len(page.each("#lines .by-second")) == 2
    assert "2nd passes" in page.each("#move-list .pass")


def test_a_pasted_game_is_reviewed(page):
    page.open("mode=review")
    page.one("#pasted").send_keys(f"1.{GAME}?! {{resigns}} 1-0", Keys.TAB, Keys.ENTER)
    page.wait(lambda: len(page.each("#chart g")) == 8)
    assert page.one("#decided").text.startswith("Move 4 decided the game")
    assert page.each("#chart .slip text") == page.each("#move-list b") == ["??", "??", "??", "?"]
    page.one("#slips .link").click()
    page.reaches("pusher@b1")


def test_pasted_side_lines_are_kept_and_the_list_can_be_pasted_back(page):
    page.open("game=tictactoe&mode=review")
    for _ in range(2):
        text = (
            "".join(page.each("#move-list:has(.move)", "e.innerText"))
            or "1. a1 b1 (1... b2 2. c1 (2. c3)) 2. a2 c2 3. b2"
        )
        page.open("game=tictactoe&mode=review").one("#pasted").send_keys(text, Keys.TAB, Keys.ENTER)
        page.wait(lambda: len(page.each("#chart g")) == 6)
        assert page.each("#copy-moves", "e.value") == ["a1 b1 a2 c2 b2"]
        assert page.each(".side-line .move") == ["2nd b2", "1st c1", "1st c3"]
        assert "passes up a win on the spot (a3)" in page.one("#slips").text


def test_a_position_is_set_up_on_a_drawn_board(page):
    page.open("mode=setup")
    Select(page.one("[name=named]")).select_by_value("3x3")
    page.one('#canvas [aria-label="d1"]').click()
    Select(page.one('[name="second pusher"]')).select_by_value("0")
    page.one("#rules-form > button").click()
    page.wait(lambda: len(page.each("#editor .square")) == 10)
    for name in ("a1", "the second player's pusher", "d1"):
        page.click(name)
    page.one("#use-setup").click()
    page.wait(lambda: "second player has 1 pusher" in page.one("#trouble").text)
    for name in ("the second player's puller", "d1"):
        page.click(name)
    page.one("#use-setup").click()
    page.reaches("..._/..._/P..l last=d1")
    rules = Rules("xxx./xxx./xxxx", f"{Rules.hand}/straight=2,diagonal=2,puller=2")
    assert page.one("#result").text.lower() == rules.in_words(rules.parse("..._/..._/P..l last=d1").margin())


def test_the_solver_plays_either_side(page):
    page.open("game=tictactoe&mode=play&side=second")
    for marks in (1, 3, 5):
        page.wait(lambda marks=marks: len(page.each(".frame .piece")) == marks)
        assert set(page.squares().values()) <= {""}
        if marks < 5:
            page.one("button.square").click()
    page.click("Take back")
    page.wait(lambda: len(page.each(".frame .piece")) == 3)


def test_on_a_large_board_what_is_unproved_looks_different(page):
    page.open("layout=6x4&hand=pusher=3,straight=3,diagonal=3,puller=3&moves=pusher@a1")
    assert set(page.squares().values()) == {"?"} and len(page.each(".square.unknown")) == 20
    assert "0 of 80 moves are proved" in page.one("#searching").text


def test_text_from_the_address_stays_text(page):
    page.open("moves=" + quote("pusher@a1 <img/src/onerror>") + "&mode=constructor&level=<b>&at=__proto__")
    assert "<img" in page.one("#trouble").text and not page.each("img")


@pytest.mark.parametrize(
    "fields", [f"moves={GAME}&mode=review", "mode=setup", "mode=play", "layout=line", "game=mnk:12,4,3"]
)
def test_it_fits_a_phone(page, fields):
    page.open(fields, width=340)
    assert page.each("html", "e.scrollWidth <= e.clientWidth") == [True]
    assert min(page.each(".frame .square", "e.offsetWidth")) >= 36


def test_a_server_that_has_stopped_is_said_to_have_and_the_page_goes_on_when_it_is_back(browser):
    with exploring() as (_, address):
        page = Page(browser, address).open("moves=pusher@a1")
        page.reaches("pusher@a1")
    page.click("d4")
    page.wait(lambda: "The server has stopped" in page.one("#trouble").text)
    with exploring(port=urlsplit(address).port):
        page.click("Try again")
        page.wait(lambda: not page.one("#trouble").text)
        page.click("d4")
        page.reaches("pusher@a1 pusher@d4")
