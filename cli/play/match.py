"""A game in progress, and what each thing that the human says does to it. The screen and the prompts share it."""

from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import Opponent
from mijnlieff.base.errors import IllegalMove, InputError
from mijnlieff.base.stopping import Stopped, StopToken
from mijnlieff.core.drawing import moves_in_words
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player
from mijnlieff.core.state import State
from mijnlieff.notation.positions import one_move

HINT_SECONDS = 5.0
_COMMANDS = {"h": "hint", "?": "hint", "u": "undo", "q": "quit", "exit": "quit"}


def command_in(text: str) -> str:
    """The full name of the command that was typed; any other text as it is, in lower case."""
    word = text.strip().lower()
    return _COMMANDS.get(word, word)


def tile_rule(rules: Game, tile: str) -> str:
    return f"After a {tile}, the opponent places {rules.tiles[tile].rule}."


class Match:
    def __init__(self, start: State, human: Player, opponent: Opponent, judge: Judge) -> None:
        self.history = [start]
        self.human = human
        self.opponent = opponent
        self.judge = judge
        self.news: list[str] = []  # what has happened since the human last spoke
        self.hinted: list[str] = []
        self.has_quit = False
        self._explain_pass()

    @property
    def position(self) -> State:
        return self.history[-1]

    @property
    def computer_is_to_move(self) -> bool:
        return self.position.to_move not in (self.human, None)

    def introduction(self) -> str:
        return f"You are the {self.human} player. Level: {self.opponent.level.name}."

    def result(self) -> str:
        """Of a finished game."""
        lead = self.position.lead
        if not lead:
            return "The game is a draw."
        return (
            f"You {'win' if (lead > 0) == (self.human == 'first') else 'lose'}: {self.position.rules.in_words(lead)}."
        )

    def let_computer_move(self) -> None:
        move, is_guess = self.opponent.choose(self.position)
        remark = " (not proved best: that takes too long)" if is_guess else ""
        self._advance(self.position.play(move), "The computer plays", remark)

    def hear(self, text: str) -> None:
        """Takes a move or a command. What can't be done changes nothing, and `news` says why."""
        self.news, self.hinted = [], []
        command = command_in(text)
        if command == "quit":
            self.has_quit = True
        elif command == "undo":
            self._undo()
        elif command in ("help", ""):
            self._help()
        elif self.position.is_over:
            self.news.append("The game is over: undo or quit.")
        elif command == "hint":
            self._hint()
        else:
            self._place(text)

    def _place(self, text: str) -> None:
        try:
            if (move := one_move(text)) == "pass":
                raise IllegalMove("you can't pass: when no square is legal, that is done for you.")
            child = self.position.play(move)
        except InputError as error:
            self.news.append(f"{str(error)[0].upper()}{str(error)[1:]}")
        else:
            self._advance(child, "You play")

    def _advance(self, child: State, who_plays: str, remark: str = "") -> None:
        self.history.append(child)
        self.news.append(f"{who_plays} {child.moves[-1]}{remark}.")
        self._explain_pass()

    def _explain_pass(self) -> None:
        position = self.position
        if position.passed and not position.is_over:
            passer, placer = "The computer passes", "You place"
            if position.passed == self.human:
                passer, placer = "You pass", "The computer places"
            self.news.append(f"{passer}: {position.moves[-1]} leaves no legal square. {placer} anywhere.")

    def _undo(self) -> None:
        turns = [index for index, position in enumerate(self.history[:-1]) if position.to_move == self.human]
        if not turns:
            self.news.append("You have no move to undo.")
            return
        self.news.append(f"You take back {self.history[turns[-1] + 1].moves[-1]}.")
        del self.history[turns[-1] + 1 :]
        self._explain_pass()

    def _hint(self) -> None:
        position, judge = self.position, self.judge
        try:
            self.hinted = StopToken(seconds=HINT_SECONDS).run(
                lambda: judge.strongest(position, judge.best_moves(position))
            )
            outlook = f"With perfect play: {position.rules.in_words(self.judge.margin(position))}."
        except Stopped:
            self.hinted = judge.guessed_moves(position)
            outlook = "This would take too long to solve, so the hint is not proved."
        self.news += [f"Hint: {moves_in_words(position.rules, self.hinted)}.", outlook]

    def _help(self) -> None:
        rules = self.position.rules
        example = "".join(f"a move, such as {move}, or " for move in self.position.legal_moves()[:1])
        self.news += [f"Type {example}hint, undo or quit.", *(tile_rule(rules, tile) for tile in rules.tiles)]
