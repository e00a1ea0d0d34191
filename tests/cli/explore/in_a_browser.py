"""The analysis board, used as a player would. `test_server.py` runs these in a network of their own."""

from urllib.parse import quote, urlsplit

import pytest
from board_page import LAPTOP, PHONE, SMALL_PHONE, Page
from chromium import chromium
from selenium.webdriver import ActionChains, Keys
from servers import exploring

from mijnlieff import Position, Rules, analyse, review

SHORT_GAME = "pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 puller@d4 puller@c4"
GAME = (
    "pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 pusher@d4 puller@b2 pusher@c1 puller@b4 straight@c3 "
    "straight@c4 diagonal@c2 diagonal@d1 diagonal@a2"
)
TWELVE = "hand=pusher=3,straight=3,diagonal=3,puller=3"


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


def reviewed(page, screen=LAPTOP):
    page.open(f"moves={GAME}&mode=review", screen).wait(lambda: len(page.each("#chart g")) == 15)


def focus(page):
    return page.browser.execute_script("return document.activeElement.dataset.focus")


def test_each_tile_shows_every_squares_result_and_pointing_shows_where_it_sends(page):
    page.open(f"moves={SHORT_GAME}").one("#best-line")
    shown = {}
    for tile in ("pusher", "straight", "diagonal"):
        page.click(f"second {tile}")
        shown |= page.squares()
    margins = {option.move: option.margin for option in analyse(Position.parse(SHORT_GAME)).options}
    assert shown == {
        move: f"{'1st' if by > 0 else '2nd'} by {abs(by)}" if by else "draw" for move, by in margins.items()
    }
    ActionChains(page.browser).move_to_element(page.one('[data-move="diagonal@c3"]')).perform()
    assert sorted(page.each(".sent", "e.dataset.focus")) == ["a1", "b2", "b4", "d2"]
    page.click("c3")
    page.has_tiles(8)
    assert not page.each(".sent") and "diagonal@" not in page.text("#hint")
    page.click("toggle")
    for tab in ("Review", "Play", "Analyse"):
        page.tab(tab)
        assert set(page.squares().values()) == {""} and "wins" not in page.one("main").get_attribute("innerHTML")


def test_moves_side_lines_the_keyboard_back_and_reload(page):
    page.open().click("a1")
    page.reaches("pusher@a1")
    page.press(*[Keys.ARROW_UP] * 3, Keys.ARROW_RIGHT, "2", Keys.ENTER)
    page.reaches("pusher@a1 straight@b4")
    page.one("#best-line")
    entries = page.browser.execute_script("return history.length")
    page.press(",")
    page.has_tiles(1)
    assert focus(page) == "b4" and page.browser.execute_script("return history.length") == entries
    page.reaches("pusher@a1 straight@b4")
    page.click("d1")
    page.reaches("pusher@a1 straight@d1")
    page.browser.back()
    page.has_tiles(1)
    page.reload().press(Keys.END)
    page.has_tiles(2)
    assert page.each(".side-line .move") == ["2nd straight@d1"]
    assert page.each("#copy-diagram", "e.value") == [".s../..../..../P... last=b4"]


def test_the_best_line_ends_with_who_won_and_by_which_lines(page):
    page.open(f"moves={SHORT_GAME}").click("best 1")
    page.has_tiles(8)
    page.press(Keys.END)
    page.says("#result", "The game is over: the first player wins by 2 lines.")
    assert len(page.each("#lines .by-first")) - len(page.each("#lines .by-second")) == 2
    assert page.text("#story").count("–") == 2 * len(page.each("#lines path"))
    assert "2nd passes" in page.each("#move-list .pass")


def test_a_novice_is_told_the_rules_and_why_a_pass_was_forced(page):
    page.open("moves=straight@a1 straight@a2 straight@b2 straight@b1&values=off")
    assert "first player is to move, in the row or column of the straight on b1" in page.text("#hint")
    page.open("moves=straight@b1 straight@b2 straight@a2 puller@a1")
    assert page.text("#story") == "The first player had to pass: no square next to the puller on a1 is empty."
    page.one("#ask-help").click()
    allowed = page.each("#help .reach", "e.querySelectorAll('.allowed').length")
    centre = Rules("5x5", opening="anywhere").start()
    assert allowed == [len(centre.play(f"{tile}@c3").legal_moves()) // 4 for tile in centre.hands[0]]


def test_a_review_keeps_its_game_and_gives_reasons(page):
    page.open("mode=review").paste(f"1.{GAME}?! {{resigns}} 1-0")
    page.wait(lambda: len(page.each("#chart g")) == 15)
    assert page.each("#chart .slip text") == page.each("#move-list b") == ["??", "??", "??", "?"]
    assert page.each("#slips .reason") == [move.reason for move in review(GAME).moves if move.is_slip]
    page.one("#slips summary").click()
    page.click("game 1 2")
    page.has_tiles(4)
    for leave in (page.reload, lambda: (page.tab("Analyse"), page.tab("Review")), page.browser.back, page.browser.back):
        leave()
    page.says("#decided", "Move 4 decided the game")
    page.click("Back to the game")
    page.reaches(GAME)


def test_a_move_that_is_played_in_a_review_is_judged(page):
    page.open(f"moves={GAME}&mode=review&at=3").click("a1")
    page.says("#tried", "4. pusher@a1?? The second player turns a win into a loss")
    assert page.each("#tried .reason") and page.each(".side-line b") == ["??"]
    page.click("‹")
    page.has_tiles(3)
    page.click("b3")
    page.says("#tried", "4. pusher@b3 is a best move")
    page.says("#decided", "Move 4 decided the game: the second player's puller@a4")


def test_mistakes_are_retried_with_the_values_hidden(page):
    reviewed(page)
    page.click("Retry second")
    page.says("#retry", "Mistake 1 of 3, at move 2")
    assert set(page.squares().values()) == {""} and "b3" not in page.text("#side")
    page.click("a4")
    page.says("#retry-verdict", "No, pusher@a4 turns a win into a loss")
    assert page.text("#retry-verdict").endswith(review(f"{GAME[:9]} pusher@a4").moves[1].reason)
    page.click("Try again", "b3")
    page.says("#retry-verdict", "Yes, pusher@b3 keeps the result")
    page.click("Next mistake")
    page.says("#retry", "at move 4")
    page.reload().click("Show the answer")
    page.says("#retry", "Better: pusher on b3 c3")
    page.one("#retry summary").click()
    page.click("answer 3 2")
    page.has_tiles(6)
    page.says("#retry-verdict", "No, that is the game's move: puller@a4 turns")
    assert "at move 4" in page.text("#retry") and page.each("#retry .reason")
    page.click("Stop")
    page.reaches(GAME)
    page.click("Retry second")
    page.says("#retry", "at move 4")


def test_on_a_phone_a_game_is_entered_reviewed_retried_and_played_without_losing_a_move(page):
    def enter(moves):
        for move in moves:
            tile, square = move.split("@")
            tiles = len(page.each(".frame .piece"))
            page.click(f"{'first' if page.each('#first-hand.to-move') else 'second'} {tile}", square)
            page.has_tiles(tiles + 1)

    def main_line():
        return page.each("#move-list > .numbered .move", "e.childNodes[1].data")

    moves = GAME.split()
    page.open(screen=SMALL_PHONE)
    enter(moves[:2])
    page.click("best 3")
    page.has_tiles(5)
    assert main_line() == moves[:2] and page.text("#undo") == "Undo the best line"
    page.click("Back to the game")
    page.has_tiles(2)
    page.tab("Review")
    page.says("#decided", "Move 2 decided")
    enter(moves[2:7])
    page.says("#decided", "Move 4 decided")
    page.click("decisive")
    page.has_tiles(3)
    page.click("Retry second")
    enter(["pusher@b3"])
    page.says("#retry-verdict", "Yes")
    page.click("Stop")
    page.reaches(" ".join(moves[:7]))
    page.tab("Play")
    enter(["pusher@b3"])
    page.has_tiles(5)
    page.reload().tab("Review")
    page.says("#decided", "Move 4 decided")
    assert main_line() == moves[:7]


def test_the_note_on_a_forced_pass_stays_until_the_user_moves_and_the_end_says_who_won(page):
    page.open("moves=straight@b1 straight@b2 straight@a2 puller@a1&mode=play&side=first").has_tiles(5)
    page.one("[data-move]")
    assert "You had to pass: no square next to the puller on a1 is empty" in page.text("#hint")
    assert "You had to pass" in page.text("#story")
    for side, verdict in ("first", "You win."), ("second", "You lose."):
        assert (
            page.open(f"game=tictactoe&mode=play&side={side}&moves=a1 b1 a2 b2 a3").text("#result").startswith(verdict)
        )


def test_what_the_set_up_shows_is_what_is_used(page):
    page.open(f"moves={SHORT_GAME}&mode=setup").click("Last tile", "a3")
    page.one('[data-focus="Last tile"][aria-pressed="false"]')
    page.click("a1")
    page.has_tiles(8)
    page.click("Clear", "Use these rules")
    page.one("#verdict")
    page.has_tiles(0)
    page.tab("Set up")
    page.choose("game", "mnk")
    page.type("[name=rows]", "")
    page.says("#rules-error", "“in a row” each need a whole number")
    page.type("[name=rows]", "3")
    page.tab("Play")
    assert page.text("h1") == "Tic-tac-toe"
    page.click("Undo")
    page.says("h1", "Mijnlieff")
    page.tab("Set up")
    page.choose("game", "tiles")
    page.type("[name=layout]", "6x6")
    page.says("#rules-error", "Board: it has 36 squares")


@pytest.mark.parametrize("fields", ["game=mnk:8,8,5&mode=play", "game=mnk:8,8,5&mode=setup", "layout=line&values=off"])
def test_a_wide_board_fits_a_small_phone(page, fields):
    page.open(fields, SMALL_PHONE)
    assert page.each("html, .frame", "e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight") == [True] * 2
    assert min(page.each(".frame .square", "e.offsetWidth")) >= 30


def test_pasted_side_lines_are_kept_and_the_list_can_be_pasted_back(page):
    text = "1. a1 b1 (1... b2 2. c1 (2. c3)) 2. a2 c2 3. b2 (3. b2 c3)"
    for _ in range(2):
        page.open("game=tictactoe&mode=review").paste(text)
        page.wait(lambda: len(page.each("#chart g")) == 6)
        page.reaches("a1 b1 a2 c2 b2")
        assert page.each(".side-line .move", "e.childNodes[1].data") == ["b2", "c1", "c3", "b2", "c3"]
        assert "passes up a win on the spot (a3)" in page.text("#slips")
        text = page.text("#move-list")
    assert "by 1" not in page.one("main").get_attribute("textContent") and page.text("h1") == "Tic-tac-toe"


def test_whatever_drops_moves_can_be_undone(page):
    page.open("game=tictactoe&mode=review&moves=a1 b1 (b2 c3) c1")
    moves = page.each("#move-list .move", "e.dataset.focus")

    def has_them(*, in_order=True):
        page.wait(lambda: (page.each("#move-list .move", "e.dataset.focus") == moves) == in_order)

    def other_rules():
        page.tab("Set up")
        page.type("[name=columns]", "4")
        page.click("Use these rules")
        page.says("h1", "3 in a row on 4×3")

    page.paste(" ")
    page.says("#trouble", "no moves to review")
    page.tab("Set up")
    page.click("Use these rules")
    has_them()
    for change in ("Delete side line", "Make main line", "New game", lambda: page.paste("c3"), other_rules):
        page.tab("Review")
        page.click("a1 b2")
        page.click(change) if isinstance(change, str) else change()
        has_them(in_order=False)
        page.browser.refresh()
        page.click("Undo")
        page.wait(lambda: not page.each("#undo button"))
        page.tab("Review")
        has_them()


def test_a_set_up_is_kept_and_asks_which_tile_was_last(page):
    page.open("mode=setup")
    tiles = {"diagonal": "a4 d3 c2 d2", "straight": "b4 b3 d1", "pusher": "b2 b1"}
    for tile, squares in tiles.items():
        for square in squares.split():
            page.click(f"the {'second' if square in 'b3 b2 c2 d2' else 'first'} player's {tile}", square)
    page.has_tiles(9)
    page.tab("Analyse")
    page.reload().tab("Set up")
    page.has_tiles(9)
    page.click("Analyse this")
    page.says("#hint", "Which tile was played last?")
    page.click("a4")
    page.reaches("DS../.s.D/.pdd/.P.S last=a4")
    page.says("#result", "The first player wins by 1 line")


def test_a_set_up_takes_the_rules_in_hand(page):
    page.open("mode=setup")
    for name, squares in (("5x5", 25), ("ring", len(Rules("ring").board)), ("3x3", 9)):
        page.type("[name=layout]", name)
        page.says("#counts", f"{squares} squares, and 16 tiles")
        assert len(page.each('#canvas [aria-pressed="true"]')) == squares
    page.click("draw d1")
    page.choose("second pusher", "0")
    page.says("#counts", "10 squares, and 14 tiles")
    page.click("d1")
    page.choose("game", "mnk")
    page.type("[name=columns]", "99")
    page.says("#rules-error", "the limit is")
    page.choose("game", "tiles")
    page.click("Analyse this")
    page.reaches("..._/..._/...P last=d1")
    rules = Rules("xxx./xxx./xxxx", f"{Rules.hand}/straight=2,diagonal=2,puller=2")
    page.wait(lambda: page.text("#result").lower() == rules.in_words(rules.parse("pusher@d1").margin()))


def test_a_changed_tile_is_chosen_drawn_played_and_kept_in_the_address(page):
    rules = Rules("3x3", reach="diagonal=xx/ox")
    page.open("layout=3x3&mode=setup")
    page.type("[name=reach]", "diagonal=xx/xx")
    page.says("#rules-error", "exactly one o")
    page.type("[name=reach]", rules.reach)
    page.wait(lambda: not page.each("#rules-error"))
    page.click("Use these rules")
    page.wait(
        lambda: page.each('[data-focus="first diagonal"] path', "e.getAttribute('d')") == [rules.tiles["diagonal"].icon]
    )
    page.reload().click("first diagonal", "a1")
    page.reaches("diagonal@a1")
    page.wait(lambda: sorted(move[-2:] for move in page.squares()) == ["a2", "b1", "b2"])
    page.wait(lambda: page.text("#result").lower() == rules.in_words(rules.parse("diagonal@a1").margin()))
    page.one("#ask-help").click()
    allowed = page.each("#help figure:nth-child(3) .reach > span", "e.className === 'allowed'")
    assert [square for square, is_allowed in enumerate(allowed) if is_allowed] == [7, 8, 13]


def test_a_game_against_the_solver_survives_looking_back_and_other_tabs(page):
    page.open("game=tictactoe&mode=play&side=second&level=casual").has_tiles(1)
    page.one("[data-move]").click()
    page.has_tiles(3)
    (game,) = page.each("#copy-moves", "e.value")
    page.click("‹")
    page.says("#remark", "looking back")
    assert not page.squares()
    page.tab("Analyse")
    page.one("[data-move]").click()
    page.has_tiles(3)
    page.reload().tab("Play")
    page.reaches(game)
    assert page.each("#play select", "e.value") == ["second", "casual"] and set(page.squares().values()) == {""}
    page.click("Take back")
    page.has_tiles(1)
    page.tab("Analyse")
    assert len(page.each("#move-list > .numbered")) == 1


def test_on_a_large_board_what_is_known_comes_at_once_and_the_rest_looks_unproved(page):
    page.open(f"layout=5x5&{TWELVE}&moves=straight@a1,straight@e1,pusher@e2")
    page.says("#result", "The second player wins by at least 1 line")
    assert "from the shipped proof" in page.text("#verdict") and page.each("#leading .move")
    assert page.each(".square.unknown") and not page.each(".square.best")


def test_the_solver_plays_the_shipped_proofs_reply_and_says_so(page):
    page.open("game=mnk:8,8,5&mode=play&moves=d4").reaches("d4 e5")
    page.says("#hint", "The solver played e5 (from the shipped proof).")


def test_text_from_the_address_stays_text(page):
    page.open("moves=" + quote("pusher@a1 <img/src/onerror>") + "&mode=constructor&level=<b>&at=__proto__")
    assert "<img" in page.text("#trouble") and not page.each("img")


@pytest.mark.parametrize("screen", [PHONE, LAPTOP])
def test_the_board_and_its_buttons_stay_in_place_through_a_game_and_a_punishing_line(page, screen):
    reviewed(page, screen)
    fixed = ".frame, .buttons button"
    boxes = page.boxes(fixed)
    assert all(top >= 0 and bottom <= screen[1] for _, top, _, bottom in boxes)
    for tiles in range(13, 5, -1):
        page.click("‹")
        page.has_tiles(tiles)
        assert page.boxes(fixed) == boxes and focus(page) == "‹"
    page.one("#slips summary").click()
    page.click("game 1 1")
    for tiles in range(3, 12):
        page.has_tiles(tiles)
        assert page.boxes(fixed) == boxes and page.each("#slips [open] [aria-current]")
        page.click("›")


@pytest.mark.parametrize(
    "fields", [f"moves={GAME}&mode=review", "mode=setup", "mode=play", "game=mnk:7,7,4&values=off"]
)
def test_it_fits_a_phone(page, fields):
    page.open(fields, PHONE)
    assert page.each("html", "e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight") == [True]
    sizes = page.each("main :is(button, select, input, summary), header button", "[e.offsetWidth, e.offsetHeight]")
    assert min(side for size in sizes for side in size if side) >= 44
    assert page.boxes("#side > *")[0][1] < PHONE[1] - 100


def test_the_bare_address_is_the_servers_game_and_the_page_goes_on_when_a_stopped_server_is_back(browser):
    with exploring("b2", "--game", "mnk:5,5,4") as (_, address):
        page = Page(browser, address.partition("#")[0]).open()
        page.reaches("b2")
        assert browser.title == "4 in a row on 5×5 · analysis board"
        assert page.open("game=mijnlieff").reload().text("h1") == "Mijnlieff"
    port = urlsplit(address).port
    page.click("a1")
    page.says("#trouble", f"--port {port}")
    with exploring(port=port):
        page.wait(lambda: page.each("#trouble", "e.hidden") == [True])
        page.click("a1")
        page.reaches("pusher@a1")
        page.one("#best-line")
