"""A game between the user and the computer. The screen and the plain prompts both drive it."""

from mijnlieff.analysis.opponent import Opponent
from mijnlieff.analysis.phrases import moves_in_words
from mijnlieff.analysis.thinking import think
from mijnlieff.base.errors import IllegalMove, InputError
from mijnlieff.base.stopping import StopToken
from mijnlieff.base.wording import sentence
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player, winner_of
from mijnlieff.core.state import State
from mijnlieff.notation.positions import one_move

HINT_SECONDS = 5.0
_COMMANDS = {"h": "hint", "u": "undo", "q": "quit"}


def command_in(text: str) -> str:
    """Return the text in lower case, with a one-letter command spelt out."""
    word = text.strip().lower()
    return _COMMANDS.get(word, word)


def tile_rule(rules: Game, tile: str) -> str:
    return f"After a {tile}, the opponent places {rules.tiles[tile].rule}."


class Session:
    def __init__(self, start: State, human: Player, opponent: Opponent) -> None:
        self.history = [start]
        self.human = human
        self.opponent = opponent
        self.messages: list[str] = []  # These tell what has happened since the user's last input.
        self.hinted: list[str] = []  # These are the moves of a hint that was just asked for.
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
        """Say how the finished game ended for the user."""
        lead = self.position.lead
        outcome = "win" if winner_of(lead) == self.human else "lose"
        return f"You {outcome}: {self.position.rules.in_words(lead)}." if lead else "The game is a draw."

    def let_computer_move(self) -> None:
        thought = self.opponent.choose(self.position)
        self._advance(self.position.play(thought.move), "The computer plays", thought.remark(self.position.rules))

    def handle(self, text: str) -> None:
        """Carry out a typed move or command. One that is refused changes nothing, and `messages` says why."""
        self.messages = []
        self.hinted = []
        command = command_in(text)
        if command == "quit":
            self.has_quit = True
        elif command == "undo":
            self._undo()
        elif command in ("help", ""):
            self._help()
        elif self.position.is_over:
            self.messages.append("The game is over: undo or quit.")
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
            self.messages.append(sentence(str(error)))
        else:
            self._advance(child, "You play")

    def _advance(self, child: State, who_plays: str, remark: str = "") -> None:
        self.history.append(child)
        self.messages.append(f"{who_plays} {child.moves[-1]}{remark}.")
        self._explain_pass()

    def _explain_pass(self) -> None:
        position = self.position
        if position.passed and not position.is_over:
            passer = "You pass" if position.passed == self.human else "The computer passes"
            placer = "The computer places" if position.passed == self.human else "You place"
            self.messages.append(f"{passer}: {position.moves[-1]} leaves no legal square. {placer} anywhere.")

    def _undo(self) -> None:
        turns = [index for index, position in enumerate(self.history[:-1]) if position.to_move == self.human]
        if not turns:
            self.messages.append("You have no move to undo.")
            return
        self.messages.append(f"You take back {self.history[turns[-1] + 1].moves[-1]}.")
        del self.history[turns[-1] + 1 :]
        self._explain_pass()

    def _hint(self) -> None:
        rules = self.position.rules
        thought = think(self.position, self.opponent.judge, "fast", StopToken(seconds=HINT_SECONDS), sets_traps=False)
        self.hinted = thought.moves
        self.messages.append(f"Hint: {moves_in_words(rules, thought.moves)}{thought.remark(rules)}.")
        if not thought.is_guess:
            self.messages.append(f"With perfect play: {rules.in_words(thought.bounds.exact)}.")

    def _help(self) -> None:
        rules = self.position.rules
        example = "".join(f"a move, such as {move}, or " for move in self.position.legal_moves()[:1])
        self.messages += [f"Type {example}hint, undo or quit.", *(tile_rule(rules, tile) for tile in rules.tiles)]
