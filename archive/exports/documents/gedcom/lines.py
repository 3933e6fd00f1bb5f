"""GEDCOM's lines: what a value may hold, and how a long one carries on."""

import re
import unicodedata
from collections.abc import Iterator

LONGEST_551 = 255  # bytes, with the level, the tag and the line's end
END = "\r\n"
_BANNED = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_CONTINUED = ("NOTE", "TEXT")


def lines_7(level: int, tag: str, text: str) -> str:
    return "".join(
        _line(level + 1 if number else level, "CONT" if number else tag, re.sub("^@", "@@", part))
        for number, part in enumerate(_paragraphs(tag, text))
    )


def lines_551(level: int, tag: str, text: str) -> str:
    """Only a note or a quotation may carry on. Anything else is cut, and is whole in those."""
    room = LONGEST_551 - len(f"{level + 1} {tag:4} {END}")
    pieces = [piece for part in _paragraphs(tag, text) for piece in _pieces(part, room)]
    if tag not in _CONTINUED and pieces[1:]:
        pieces = [("", next(_pieces(pieces[0][1], room - len("…".encode())))[1] + "…")]
    return "".join(
        _line(level + 1 if number else level, link if number else tag, piece.replace("@", "@@"))
        for number, (link, piece) in enumerate(pieces)
    )


def _line(level: int, tag: str, value: str) -> str:
    return f"{level} {tag} {value}{END}" if value else f"{level} {tag}{END}"


def _paragraphs(tag: str, text: str) -> list[str]:
    parts = text.splitlines() if tag in _CONTINUED else [text]
    return [_BANNED.sub("\ufffd", " ".join(part.split())) for part in parts or [""]]


def _pieces(text: str, room: int) -> Iterator[tuple[str, str]]:
    """Each with the tag that links it to the one before.

    Readers trim a line, so CONC never falls beside a space. Where each word is one letter it
    would have to, and the line is broken at a space instead.
    """
    link, start = "CONT", 0
    while (stop := _fitting(text, start, room)) < len(text):
        cut = next((at for at in range(stop, start, -1) if _inside_a_word(text, at)), 0)
        space = 0 if cut else max(text.rfind(" ", start + 1, stop + 1), 0)
        yield link, text[start : cut or space or stop]
        link, start = ("CONT", space + 1) if space else ("CONC", cut or stop)
    yield link, text[start:]


def _fitting(text: str, start: int, room: int) -> int:
    """Where the most text that fits ends."""
    escaped = text[start : start + room].replace("@", "@@").encode()
    fits = escaped[:room].decode(errors="ignore")
    return start + len(fits) - (fits.count("@") + 1) // 2


def _inside_a_word(text: str, at: int) -> bool:
    return " " not in text[at - 1 : at + 1] and not unicodedata.combining(text[at])
