"""A PDF's objects, written as they come. The PDF libraries hold every page until the last."""

import shutil
import zlib
from typing import IO


class Objects:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: list[int] = []
        file.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def reserve(self) -> str:
        """A reference to an object that is added later."""
        self._offsets.append(0)
        return f"{len(self._offsets)} 0 R"

    def add(self, entries: str, reserved: str = "") -> str:
        """A dictionary. Each of these returns its reference."""
        reference = self._begin(reserved)
        self._write(f"<< {entries} >>\nendobj\n")
        return reference

    def add_text(self, content: str) -> str:
        packed = zlib.compress(content.encode("ascii"))
        reference = self._begin()
        self._write(f"<< /Filter /FlateDecode /Length {len(packed)} >>\nstream\n")
        self._file.write(packed)
        self._write("\nendstream\nendobj\n")
        return reference

    def add_file(self, entries: str, source: IO[bytes]) -> str:
        length = source.seek(0, 2)
        source.seek(0)
        reference = self._begin()
        self._write(f"<< {entries} /Length {length} >>\nstream\n")
        shutil.copyfileobj(source, self._file)
        self._write("\nendstream\nendobj\n")
        return reference

    def finish(self, root: str, info: str) -> None:
        start, size = self._file.tell(), len(self._offsets) + 1
        self._write(f"xref\n0 {size}\n0000000000 65535 f \n")
        self._write("".join(f"{offset:010} 00000 n \n" for offset in self._offsets))
        self._write(f"trailer\n<< /Size {size} /Root {root} /Info {info} >>\n")
        self._write(f"startxref\n{start}\n%%EOF\n")

    @property
    def size(self) -> int:
        return self._file.tell()

    def _begin(self, reserved: str = "") -> str:
        reference = reserved or self.reserve()
        number = int(reference.split()[0])
        self._offsets[number - 1] = self._file.tell()
        self._write(f"{number} 0 obj\n")
        return reference

    def _write(self, text: str) -> None:
        self._file.write(text.encode("ascii"))


def in_utf16(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()


def string(text: str) -> str:
    return f"<feff{in_utf16(text)}>"
