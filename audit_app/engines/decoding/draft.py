"""The text of one stretch of audio, while it is written. Only the model's own choices go into it."""

from collections.abc import Callable, Container

from torch import Tensor

from audit_app.engines.decoding import guessing
from audit_app.engines.decoding.attention import Memory

# Tokens per step, guesses included. It doubles while guesses hold, and falls back when one fails.
_FIRST_STRIDE, _LONGEST_STRIDE = 4, 64


class Draft:
    def __init__(
        self,
        memory: Memory,
        prompt: list[int],
        likely: list[int],
        ends: Container[int],
        limit: int,
        forbid: Callable[[list[int], Tensor], None] | None = None,
        place: int = 0,
    ) -> None:
        """`prompt` follows the first `place` places, which `memory` holds already.

        `forbid` is given the tokens written, and rules out some that could follow by changing their logits.
        """
        self.memory, self.place = memory, place
        self.written: list[int] = []
        self.log_probabilities: list[float] = []
        self.ended = self.hit_token_limit = False
        self._unread, self._likely, self._stride = prompt, likely, _FIRST_STRIDE
        self._ends, self._limit, self._forbid = ends, limit, forbid

    def offer(self) -> list[int]:
        """What the model has yet to read, and then a guess at what it will write. Any start of it will do."""
        room = self._limit - len(self.written) - 1
        return self._unread + guessing.next_tokens(self.written, self._likely, min(self._stride - 1, room))

    def restrict(self, read: list[int], logits: Tensor) -> None:
        if self._forbid:
            known = len(self._unread)
            for count in range(known, len(read) + 1):
                self._forbid(self.written + read[known:count], logits[count - 1])

    def advance(self, read: list[int], choices: list[int], log_probabilities: list[float]) -> None:
        """Write the model's choice after each token, for as long as the choices are the guessed ones."""
        known = len(self._unread)
        if len(read) < known:
            self.place, self._unread = self.place + len(read), self._unread[len(read) :]
            return
        self.place += known - 1
        guesses = read[known:]
        for index, guess in enumerate([*guesses, None], known - 1):
            token = choices[index]
            self.place += 1
            self.log_probabilities.append(log_probabilities[index])
            if token not in self._ends:
                self.written.append(token)
                self.hit_token_limit = len(self.written) == self._limit
            self.ended = token in self._ends or self.hit_token_limit
            if self.ended or token != guess:
                break
        if guesses:
            self._stride = min(2 * self._stride, _LONGEST_STRIDE) if guess is None else _FIRST_STRIDE
        self._unread = [token]
