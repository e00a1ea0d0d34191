"""`play` as a player meets it, through a pseudo-terminal."""

import pytest

pytest.importorskip("termios")
from terminal import DOWN, LEFT, RIGHT, UP, Terminal

pytestmark = pytest.mark.slow

SMALL = ("--layout", "xxx/xxx/xxx", "--hand", "pusher=1,straight=1,diagonal=1,puller=1")
GENTLE = ("--level", "beginner", "--seed", "1")


def test_arrows_and_tile_keys_place_a_tile():
    with Terminal(*GENTLE) as terminal:
        terminal.shows("> pusher@a1", "[ *  ]", "holds 2 pusher, 2 straight", "0 lines")
        assert terminal.text.count("*") == 12 + 1  # These are the outside squares, and the key to them.
        terminal.press(RIGHT, UP, "\r")
        terminal.shows("> pusher@b2", "the first tile goes on an outside square")
        terminal.press(RIGHT, RIGHT, RIGHT, UP, DOWN, "\t")
        terminal.shows("> straight@d2", "[2 straight]")
        terminal.press("4", LEFT, DOWN, "\r")
        terminal.shows("You play puller@c1.", "The computer plays", "PULL", "1 puller")


def test_arrows_reach_a_piece_that_shares_no_row_or_column():
    with Terminal("--layout", "..xx/..xx/xx../xx..", *GENTLE) as terminal:
        terminal.shows("> pusher@a1")
        terminal.press(RIGHT, RIGHT)
        terminal.shows("> pusher@c3")


def test_typed_moves_hint_and_undo():
    with Terminal(*SMALL, "--seed", "1") as terminal:
        terminal.shows("> pusher@a1")
        terminal.press("undo\r")
        terminal.shows("You have no move to undo.")
        terminal.press("psher@a1\r")
        terminal.shows("did you mean")
        terminal.press("Pull@C9\x7f3\r")
        terminal.shows("You play puller@c3.", "The computer plays")
        terminal.press("hint\r")
        terminal.shows("Hint: ", "With perfect play: ", "[ !  ]")
        terminal.press("u\r")
        terminal.shows("You take back puller@c3.", without="PULL")
        terminal.press("b1\r")  # A square alone takes the chosen tile.
        terminal.shows("@b1.", "The computer plays")
        terminal.press("quit\r")
        status, output = terminal.finish()
    assert status == 0
    assert "The game is unfinished" in output and "--layout xxx/xxx/xxx" in output


def test_both_players_passes_are_explained():
    with Terminal("--layout", "xxxx", *GENTLE) as terminal:
        terminal.shows("> pusher@a1")
        terminal.press("diagonal@a1\r")
        terminal.shows("The computer passes: diagonal@a1 leaves no legal square. You place anywhere.")
        terminal.press("pass\r")
        terminal.shows("You can't pass")
    with Terminal("--layout", "xxx", "--hand", "diagonal=2", "--side", "second", *GENTLE, columns=100) as terminal:
        terminal.shows("You pass: diagonal@", "The computer places anywhere.", "The game is a draw.")


def test_a_whole_game_ends_with_its_moves_and_the_review():
    with Terminal("--game", "tictactoe", "b2", "--side", "second", "--seed", "1") as terminal:
        terminal.shows("(X)")
        terminal.press("b1\r", "\r" * 4)  # Enter places on the nearest square, and at the end leaves
        status, output = terminal.finish()
    assert status == 0
    assert "You lose: the first player wins." in output
    assert "mijnlieff analyse 'b2 b1 " in output
    assert "Move 2 decided the game: the second player's b1. Before it: a draw." in output
    assert "Better: a1 c1 a3 c3" in output


def test_a_small_or_resized_terminal():
    with Terminal(*GENTLE, rows=4, columns=20) as terminal:
        terminal.shows("Too small")
        terminal.resize(1, 1)
        terminal.press(RIGHT)
        terminal.resize(12, 44)
        terminal.shows("> pusher@b1", "[ *  ]", "holds", without="Too small")
        terminal.resize(30, 100)
        terminal.shows("Level: beginner", "Arrows pick a square")
        terminal.resize(5, 24)
        terminal.shows("Too small")
        terminal.press("straight@d4\r", "\x04")  # Typing works at any size.
        status, output = terminal.finish()
    assert status == 0 and "mijnlieff analyse 'straight@d4 " in output


@pytest.mark.parametrize("term", ["xterm-256color", "vt100"])
def test_other_terminals(term):
    with Terminal(*GENTLE, term=term) as terminal:
        terminal.shows("> pusher@a1")
        terminal.press(UP, "\r", "q\r")
        status, output = terminal.finish()
    assert status == 0 and "mijnlieff analyse 'pusher@a2 " in output


@pytest.mark.parametrize(
    "lack", [{"term": "dumb"}, {"term": "no-such-terminal"}, {"prelude": "sys.modules['curses'] = None"}], ids=str
)
def test_without_a_screen_it_prompts(lack):
    with Terminal(*GENTLE, **lack) as terminal:
        terminal.shows("Your move")
        terminal.press("pusher@a1\n")
        terminal.shows("The computer plays")
        terminal.press("\x04")
        status, output = terminal.finish()
    assert status == 0 and "\x1b" not in output and "mijnlieff analyse 'pusher@a1 " in output


@pytest.mark.parametrize("term", ["linux", "dumb"])
def test_ctrl_c_keeps_the_moves(term):
    with Terminal(*GENTLE, term=term) as terminal:
        terminal.shows("first player")
        terminal.press("pusher@a1\n")
        terminal.shows("The computer plays")
        terminal.press("\x03")
        status, output = terminal.finish()
    assert status == 130 and "mijnlieff analyse 'pusher@a1 " in output


def test_it_ends_when_the_terminal_goes_away():
    with Terminal(*GENTLE, prelude="signal.signal(signal.SIGHUP, signal.SIG_IGN)") as terminal:
        terminal.shows("> pusher@a1")
        terminal.hang_up()
        assert terminal.process.wait(10) >= 0  # It must end by itself, and not spin on a dead terminal.
