"""Invisible text in any script. Its fonts draw nothing, and only name their characters."""

from collections.abc import Iterable

from archive.exports.documents.pdf_objects import Objects, in_utf16
from recognition.results import LineReading, Word

CODES = 95  # in a font: those of printable ASCII, the space first, so that readers know it for one
_FIRST = 32
_WIDTH, _ASCENT, _DESCENT = 500, 800, 200  # thousandths of the font's size


class HiddenText:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._places = {" ": 0}  # each character's, counting through all the fonts
        self.resources = objects.reserve()

    def drawn(self, lines: Iterable[LineReading], height: int) -> str:
        """Each word fills its box, in pixels from the foot of a page this high."""
        words = (self._word(word, height) for line in lines for word in line.words)
        return f"BT 3 Tr\n{''.join(words)}ET\n"

    def finish(self) -> None:
        glyph = self._objects.add_text(f"{_WIDTH} 0 0 -{_DESCENT} {_WIDTH} {_ASCENT} d1")
        characters = list(self._places)
        fonts = (
            f"/F{start // CODES} {self._font(characters[start : start + CODES], glyph)}"
            for start in range(0, len(characters), CODES)
        )
        self._objects.add(" ".join(fonts), self.resources)

    def _word(self, word: Word, height: int) -> str:
        box = word.box
        across = box.w / (len(word.text) * _WIDTH / 1000)
        foot = height - box.bottom + box.h * _DESCENT / 1000
        runs: list[tuple[int, bytearray]] = []
        for character in f"{word.text} ":
            font, code = divmod(self._places.setdefault(character, len(self._places)), CODES)
            if not runs or runs[-1][0] != font:
                runs.append((font, bytearray()))
            runs[-1][1].append(_FIRST + code)
        shown = " ".join(f"/F{font} 1 Tf <{codes.hex()}> Tj" for font, codes in runs)
        return f"{across:.3f} 0 0 {box.h} {box.x} {foot:.2f} Tm {shown}\n"

    def _font(self, characters: list[str], glyph: str) -> str:
        codes = range(_FIRST, _FIRST + len(characters))
        pairs = (f"<{code:02x}> <{in_utf16(c)}>" for code, c in zip(codes, characters, strict=True))
        unicode = self._objects.add_text(
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
            "1 begincodespacerange <00> <ff> endcodespacerange\n"
            f"{len(characters)} beginbfchar\n{' '.join(pairs)}\nendbfchar\n"
            "endcmap CMapName currentdict /CMap defineresource pop end end"
        )
        return self._objects.add(
            "/Type /Font /Subtype /Type3 /FontMatrix [0.001 0 0 0.001 0 0]"
            f" /FontBBox [0 -{_DESCENT} {_WIDTH} {_ASCENT}] /ToUnicode {unicode}"
            f" /CharProcs << {' '.join(f'/g{code} {glyph}' for code in codes)} >>"
            f" /Encoding << /Differences [{_FIRST} {' '.join(f'/g{code}' for code in codes)}] >>"
            f" /FirstChar {_FIRST} /LastChar {codes[-1]} /Widths [{f'{_WIDTH} ' * len(codes)}]"
        )
