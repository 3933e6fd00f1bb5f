"""The reader's mistakes, counted on real lines and made again in generated text."""

import functools
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
import numpy as np
from rapidfuzz.distance import Levenshtein

from recognition.tagging.tags import Example, Tag
from recognition.training.drawing import Urn

COUNTED = Path(__file__).with_name("channel.json")
KEPT = 40  # readings of each character
FEWEST = 30  # sightings of a character
BURSTS = 2.0  # the shape of a gamma: mistakes gather in some words, and spare others
Confusions = dict[str, dict[str, int]]  # how often each character was read as each string


def count_confusions(lines: Iterable[tuple[str, str]]) -> Confusions:
    """From each line's true text and its reading."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for truth, reading in lines:
        became = list(truth)
        for edit in reversed(list(Levenshtein.editops(truth, reading))):
            place = min(edit.src_pos, len(truth) - 1)
            new = "" if edit.tag == "delete" else reading[edit.dest_pos]
            became[place] = new + became[place] if edit.tag == "insert" else new
        for character, read in zip(truth, became, strict=True):
            counts[character][read] += 1
    return {c: dict(own.most_common(KEPT)) for c, own in counts.items() if own.total() >= FEWEST}


class Channel:
    def __init__(self, confusions: Mapping[str, Mapping[str, int]]) -> None:
        self.slips: dict[str, Urn] = {}
        self.odds = np.zeros(0x250)  # of a slip, by code point, against the average character's
        totals = {character: sum(own.values()) for character, own in confusions.items()}
        wrong = 0.0
        for character, own in confusions.items():
            slips = {read: float(count) for read, count in own.items() if read != character}
            if slips and ord(character) < len(self.odds) - 1:
                self.slips[character] = Urn.of_commonest(slips, 1)
                self.odds[ord(character)] = sum(slips.values()) / totals[character]
                wrong += sum(slips.values())
        self.odds *= sum(totals.values()) / wrong

    def misread(self, text: Example, rate: float, rng: random.Random) -> Example:
        """`rate` is the share of characters that go wrong. Words merge and split as spaces do."""
        line = " ".join(text.words) + " "
        lengths = [len(word) + 1 for word in text.words]
        noise = np.random.default_rng(rng.getrandbits(32))
        risk = np.repeat(noise.gamma(BURSTS, rate / BURSTS, len(lengths)), lengths)
        risk *= self.odds.take(np.frombuffer(line.encode("utf-32-le"), np.uint32), mode="clip")
        read = list(line)
        for place in np.flatnonzero(noise.random(len(line)) < risk).tolist():
            read[place] = self.slips[line[place]].draw(rng)
        ends = np.cumsum(lengths).tolist()
        pieces = ("".join(read[end - n : end]) for end, n in zip(ends, lengths, strict=True))
        return _regrouped(zip(pieces, text.tags, strict=True))


@functools.cache
def shipped_channel() -> Channel:
    return Channel(msgspec.json.decode(COUNTED.read_bytes(), type=Confusions))


def _regrouped(pieces: Iterable[tuple[str, Tag | None]]) -> Example:
    words: list[str] = []
    tags: list[Tag | None] = []
    is_open = False
    for piece, tag in pieces:
        parts = piece.split()
        if parts and is_open and piece[0] != " ":
            if _claim(parts[0], tag) > _claim(words[-1], tags[-1]):
                tags[-1] = tag
            words[-1] += parts.pop(0)
        words += parts
        tags += [tag] * len(parts)
        is_open = not piece.endswith(" ") if piece else is_open
    return Example(words, tags)


def _claim(part: str, tag: Tag | None) -> int:
    """To the tag of a merged word. A name that has swallowed `de` is still a name."""
    return len(part) * (3 if tag and tag.category else 1)
