"""A page's transcription as plain text and as word JSON, and the list of all the formats."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass

from recognition.formats.alto_xml import alto_xml
from recognition.formats.page_xml import page_xml
from recognition.results import PageResult


def plain_text(page: PageResult) -> str:
    return "".join(f"{line.text}\n" for line in page.reading.lines if line.words)


def word_json(page: PageResult) -> str:
    words = [
        {
            "text": word.text,
            "confidence": round(float(word.confidence), 4),
            "bounding_box": asdict(word.box),
        }
        for line in page.reading.lines
        for word in line.words
    ]
    return "[" + ",\n ".join(json.dumps(word, ensure_ascii=False) for word in words) + "]\n"


@dataclass(frozen=True)
class Format:
    extension: str
    write: Callable[[PageResult, str], str]  # from the page and the name of its image file


FORMATS = {
    "txt": Format("txt", lambda page, _: plain_text(page)),
    "json": Format("json", lambda page, _: word_json(page)),
    "page": Format("xml", page_xml),
    "alto": Format("xml", alto_xml),
}
