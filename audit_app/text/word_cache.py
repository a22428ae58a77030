"""Words and whole texts repeat, so a rule need run only once for each."""

from collections.abc import Callable

_MOST_BYTES = 32_000_000
_BYTES_PER_ENTRY = 150


class WordCache(dict[str, str]):
    """`cache[words]` is `rewrite(words)`. A plain dict lookup is twice as fast as `lru_cache`."""

    def __init__(self, rewrite: Callable[[str], str]) -> None:
        self._rewrite, self._bytes = rewrite, 0

    def __missing__(self, words: str) -> str:
        if self._bytes > _MOST_BYTES:
            self.clear()
            self._bytes = 0
        rewritten = self[words] = self._rewrite(words)
        self._bytes += len(words) + len(rewritten) + _BYTES_PER_ENTRY
        return rewritten

    def rewrite_each(self, text: str) -> str:
        """A word that is rewritten to nothing leaves no space behind."""
        return " ".join(filter(None, map(self.__getitem__, text.split())))
