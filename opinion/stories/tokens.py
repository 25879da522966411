"""A text as a row of tokens: Latin words, numbers, and the single characters of other scripts."""

import re

import numpy as np
from numpy.typing import NDArray

from opinion.stories.arrays import code_points

NUMERALS = "〇零一二三四五六七八九十百千"
# The look-ahead lets `re` pass over other characters with one test each.
_WORD_OR_NUMBER = re.compile(
    rf"(?=[a-zß-ɏ0-9{NUMERALS}])([a-zß-ɏ]+|[0-9]+(?:\.[0-9]+|,[0-9]{{3}}(?![0-9]))*|[{NUMERALS}]+)"
)
_STAND_IN = "a"
_NO_TOKEN = re.compile(r"[\W\0-`b-ɏ]+")  # Marks, and every Latin character but the stand-in.


class Tokens:
    """Of normalised text. They are held as one string, since an object for each Chinese character would cost more
    than all the rest of a comparison. In it a letter stands in for each word or number."""

    def __init__(self, text: str) -> None:
        parts = _WORD_OR_NUMBER.split(text)
        self._characters = _NO_TOKEN.sub("", _STAND_IN.join(parts[::2]))
        places = np.flatnonzero(code_points(self._characters) == ord(_STAND_IN))
        self.words: dict[int, str] = dict(zip(places.tolist(), parts[1::2], strict=True))  # And numbers; by place.

    def __len__(self) -> int:
        return len(self._characters)

    def __getitem__(self, part: slice) -> list[str]:
        return list(map(self.words.get, range(len(self))[part], self._characters[part]))

    def codes(self) -> NDArray[np.int64]:
        """A number for each token, the same for equal tokens within one process."""
        codes = code_points(self._characters).astype(np.int64)
        codes[list(self.words)] = list(map(hash, self.words.values()))
        return codes
