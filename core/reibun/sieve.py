"""Finds the slips of a word that may be known words, without making a string of each.

Known words set a few bits each in a sieve (a blocked Bloom filter). A kernel writes out a word's slips as
code points and keeps those whose bits are set: all that are known, and once in a while another.
A second sieve holds each word with one letter blanked, so that the alphabet is tried only where it may fit.
"""

from collections.abc import Collection

import numpy as np

from reibun.jit import Ints, Longs, inline, kernel, leaf

LONGEST = 32
"""The most letters of a word whose slips are sought."""

_SOUND_ALIKE = (
    *("f ph", "c k", "k ck", "k ch", "s z", "s c", "i y", "ee ea", "ie ei", "ee ie", "ai ay", "ei ai"),
    *("o ou", "u oo", "x ks", "t th", "t dt", "w wh", "ite ight", "shun tion", "sh sch"),
    *("ä ae", "ö oe", "ü ue", "ä a", "ö o", "ü u", "é e", "è e", "á a", "í i", "ó o", "ñ n", "ç c", "ã a"),
    *("バ ヴァ", "ビ ヴィ", "ベ ヴェ", "ボ ヴォ", "イ ー", "ウ ー", "ア ヤ"),
)
_SOUNDS = np.array(
    [[[ord(letter) for letter in sound.ljust(5, "\0")] for sound in pair.split()] for pair in _SOUND_ALIKE],
    np.int32,
)
"""(pairs, 2, 5) two spellings of a sound, each ended by zeros."""
_LONG_VOWEL = ord("ー")
_SPACE, _NEWLINE = ord(" "), ord("\n")
_WEIGHTS = np.random.default_rng(0).integers(-(1 << 63), 1 << 63, LONGEST + 2) | 1
"""A word's hash is the sum of its letters, each times the weight of its place. No slip adds two letters."""
_WHOLE, _BLANKED = 0, 1
_ENCODING = "utf-32-le"


class Sieve:
    """Has room for a number of words, and lets more through as it fills. No word can be taken out."""

    def __init__(self, room: int) -> None:
        self._blocks: Longs = np.zeros((2, 1 << room.bit_length()), np.int64)
        self._letters: Ints = np.empty(0, np.int32)
        self._alphabet: set[str] = set()
        self.room = self._blocks.shape[1]

    def add(self, words: Collection[str]) -> None:
        """`words` hold nothing but letters."""
        self.room -= len(words)
        _set_bits(self._blocks, _code_points(" ".join(words) + " "))
        if new := set("".join(words)) - self._alphabet:
            self._alphabet |= new
            self._letters = _code_points("".join(sorted(self._alphabet))).copy()

    def slips(self, word: str, is_unspaced: bool) -> tuple[list[str], list[str]]:
        """The words that sound like a word and those that are one typo away, of those that may be known."""
        found = _sift(self._blocks, self._letters, word.encode(_ENCODING), is_unspaced)
        if found is None:
            return [], []
        heard, typed = str(found.data, _ENCODING).split("\n")
        return heard.split(), typed.split()


def _code_points(text: str) -> Ints:
    return np.frombuffer(text.encode(_ENCODING), np.int32)


@leaf
def _set_bits(sieves: Longs, text: Ints) -> None:
    start = 0
    for end in range(len(text)):
        if text[end] == _SPACE:
            if end - start <= len(_WEIGHTS):
                key = _hash(text[start:end])
                _put(sieves[_WHOLE], key)
                for at in range(1, end - start):
                    _put(sieves[_BLANKED], key - text[start + at] * _WEIGHTS[at])
            start = end + 1


@inline
def _hash(word: Ints) -> int:
    total = 0
    for at in range(len(word)):
        total += word[at] * _WEIGHTS[at]
    return total


@inline
def _bits_of(blocks: Longs, key: int) -> tuple[np.uint64, int]:
    key = (key ^ (key >> 32)) * -0x61C8864680B583EB
    bits = 0
    for shift in (34, 40, 46, 52, 58):
        bits |= 1 << ((key >> shift) & 63)
    return np.uint64((key >> 6) & (len(blocks) - 1)), bits


@inline
def _put(blocks: Longs, key: int) -> None:
    block, bits = _bits_of(blocks, key)
    blocks[block] |= bits


@inline
def _may_hold(blocks: Longs, key: int) -> bool:
    block, bits = _bits_of(blocks, key)
    return bool(blocks[block] & bits == bits)


@kernel
def _sift(sieves: Longs, letters: Ints, encoded: bytes, is_unspaced: bool) -> Ints | None:
    """Any slips that pass, each ended by a space: those that sound alike, a line break, and the typos."""
    blocks, word = sieves[_WHOLE], np.frombuffer(encoded, np.int32).copy()
    most = (len(word) + 2) * (len(word) + 2 * len(letters) + 2 * len(_SOUNDS))
    found, form = np.empty(most * (len(word) + 2), np.int32), np.empty(len(word), np.int32)
    end = _respelt_sounds(blocks, word, found, 0)
    end = (
        _long_vowels(blocks, word, found, end) if is_unspaced else _doublings(blocks, word, form, found, end)
    )
    found[end] = _NEWLINE
    end = _swapped(blocks, word, 0, found, end + 1)
    if not is_unspaced:  # One other kana is another word.
        end = _typos(sieves, letters, word, found, end)
    return found[:end] if end > 1 else None


# The kernels below write a slip into `found` at `end`, and return where the next one goes.


@leaf
def _spliced(word: Ints, start: int, stop: int, gap: int, found: Ints, end: int) -> int:
    """Write the word with a gap of zeros in place of start..stop, and return the length."""
    for at in range(start):
        found[end + at] = word[at]
    for at in range(start, start + gap):
        found[end + at] = 0
    for at in range(stop, len(word)):
        found[end + at + start + gap - stop] = word[at]
    return len(word) + start + gap - stop


@leaf
def _kept(blocks: Longs, found: Ints, end: int, length: int) -> int:
    if not _may_hold(blocks, _hash(found[end : end + length])):
        return end
    found[end + length] = _SPACE
    return end + length + 1


@leaf
def _respelt_sounds(blocks: Longs, word: Ints, found: Ints, end: int) -> int:
    for start in range(len(word)):
        for pair in range(len(_SOUNDS)):
            for side in range(2):
                if _SOUNDS[pair, side, 0] == word[start]:
                    old, new = _SOUNDS[pair, side], _SOUNDS[pair, 1 - side]
                    end = _rewritten(blocks, word, start, old, new, found, end)
    return end


@leaf
def _rewritten(blocks: Longs, word: Ints, start: int, old: Ints, new: Ints, found: Ints, end: int) -> int:
    stop, gap = start, 0
    while old[stop - start]:
        if stop == len(word) or word[stop] != old[stop - start]:
            return end
        stop += 1
    while new[gap]:
        gap += 1
    length = _spliced(word, start, stop, gap, found, end)
    for at in range(gap):
        found[end + start + at] = new[at]
    return _kept(blocks, found, end, length)


@leaf
def _long_vowels(blocks: Longs, word: Ints, found: Ints, end: int) -> int:
    end = _inserted(blocks, word, len(word), _LONG_VOWEL, found, end)
    return _dropped(blocks, word, len(word) - 1, found, end) if word[-1] == _LONG_VOWEL else end


@leaf
def _doublings(blocks: Longs, word: Ints, form: Ints, found: Ints, end: int) -> int:
    """A letter wrongly doubled, one left single, or both."""
    for at in range(1, len(word)):
        end = _inserted(blocks, word, at, word[at], found, end)
        if word[at] == word[at - 1]:
            end = _dropped(blocks, word, at, found, end)
            singled = form[: _spliced(word, at, at + 1, 0, form, 0)]
            for other in range(1, len(singled)):
                end = _inserted(blocks, singled, other, singled[other], found, end)
    return end


@leaf
def _typos(sieves: Longs, letters: Ints, word: Ints, found: Ints, end: int) -> int:
    """One letter dropped, swapped, changed or added. Few people miss the first letter."""
    for at in range(1, len(word)):
        end = _dropped(sieves[_WHOLE], word, at, found, end)
        end = _any_letter(sieves, letters, word, at, at + 1, found, end)
        end = _any_letter(sieves, letters, word, at, at, found, end)
        if at + 1 < len(word):
            end = _swapped(sieves[_WHOLE], word, at, found, end)
    return _any_letter(sieves, letters, word, len(word), len(word), found, end)


@leaf
def _any_letter(
    sieves: Longs, letters: Ints, word: Ints, start: int, stop: int, found: Ints, end: int
) -> int:
    length = _spliced(word, start, stop, 1, found, end)
    rest, weight = _hash(found[end : end + length]), _WEIGHTS[start]
    if not _may_hold(sieves[_BLANKED], rest):
        return end
    blocks = sieves[_WHOLE]
    for letter in letters:
        if _may_hold(blocks, rest + letter * weight):
            _spliced(word, start, stop, 1, found, end)
            found[end + start] = letter
            end = _kept(blocks, found, end, length)
    return end


@leaf
def _inserted(blocks: Longs, word: Ints, at: int, letter: int, found: Ints, end: int) -> int:
    length = _spliced(word, at, at, 1, found, end)
    found[end + at] = letter
    return _kept(blocks, found, end, length)


@leaf
def _dropped(blocks: Longs, word: Ints, at: int, found: Ints, end: int) -> int:
    return _kept(blocks, found, end, _spliced(word, at, at + 1, 0, found, end))


@leaf
def _swapped(blocks: Longs, word: Ints, at: int, found: Ints, end: int) -> int:
    length = _spliced(word, at, at + 2, 2, found, end)
    found[end + at], found[end + at + 1] = word[at + 1], word[at]
    return _kept(blocks, found, end, length)
