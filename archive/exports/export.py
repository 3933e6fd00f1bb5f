"""What a format is, and what it is given to write."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TYPE_CHECKING

from msgspec.structs import replace

from archive.exports.index import IndexPage
from archive.exports.reading import read_pages
from archive.exports.selection import Options, Selection
from archive.exports.summary import Summary, summarise
from archive.models import Template
from archive.review.values import refresh_stale

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

Progress = Callable[[int, int], None]  # how much is done, of how much


def unreported(done: int, total: int) -> None:
    """The progress of work that nobody watches."""


class Export:
    """Formats take the index and the summary from here alone, so that a release can freeze them."""

    def __init__(
        self, selection: Selection, options: Options | None = None, site: str = ""
    ) -> None:
        self.selection = selection
        self.options = options or Options()
        self.site = site  # the installation's address, with no closing slash

    @cached_property
    def templates(self) -> list[Template]:
        return self.selection.templates

    @cached_property
    def summary(self) -> Summary:
        refresh_stale(self.selection.pages)
        return summarise(self.selection)

    def pages(self, progress: Progress = unreported, detail: bool = True) -> Iterator[IndexPage]:
        """With or without records, less what the options leave out. It may be called again."""
        total = self.selection.pages.count()
        for done, page in enumerate(self._read(detail), 1):
            if not (self.options.public_only and page.withdrawn):
                yield self._narrowed(page)
            progress(done, max(done, total))

    def _read(self, detail: bool) -> Iterable[IndexPage]:
        refresh_stale(self.selection.pages)
        return read_pages(self.selection, detail=detail)

    def _narrowed(self, page: IndexPage) -> IndexPage:
        if self.options.checked_only:
            page = replace(page, records=tuple(each for each in page.records if each.checked))
        if self.options.public_only:
            page = replace(page, records=tuple(each for each in page.records if not each.withdrawn))
        return page


Write = Callable[[Export, IO[bytes], Progress], None]  # the file can seek
Stream = Callable[[Export, Progress], Iterator[bytes]]


@dataclass(frozen=True)
class Format:
    name: str
    label: "_StrOrPromise"
    help: "_StrOrPromise"  # one sentence: what it is for
    extension: str
    content_type: str
    write: Write
    stream: Stream | None = None  # with one, it is sent as it is read, and needs no errand


def spooled(stream: Stream) -> Write:
    return lambda export, file, progress: file.writelines(stream(export, progress))
