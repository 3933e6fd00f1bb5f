"""What a format is, and what it is given to write."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TYPE_CHECKING

from django.utils.text import slugify
from django.utils.translation import gettext as _
from msgspec.structs import replace

from archive.accounts.embargo import REPEATS_WITHDRAWN
from archive.exports.cells import LACKING
from archive.exports.index import IndexPage, IndexRecord
from archive.exports.reading import read_pages
from archive.exports.selection import Options, Selection
from archive.exports.summary import Summary, summarise
from archive.models import Template, Value
from archive.review.values import refresh_stale

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

LONGEST_STEM = 120
Progress = Callable[[int, int], None]  # how much is done, of how much


def unreported(done: int, total: int) -> None:
    """The progress of work that nobody watches."""


class Export:
    """Formats take the index and the summary from here alone, so that a release can freeze them."""

    def __init__(self, selection: Selection, options: Options | None = None) -> None:
        self.selection = selection
        self.options = options or Options()

    @cached_property
    def title(self) -> str:
        return self.selection.title

    @cached_property
    def templates(self) -> list[Template]:
        return self.selection.templates

    @cached_property
    def summary(self) -> Summary:
        said = {
            _("This export leaves out records that are not wholly checked."): "checked_only",
            _("This export leaves out what is withdrawn from the public."): "public_only",
        }
        left_out = tuple(text for text, option in said.items() if getattr(self.options, option))
        return dataclasses.replace(summarise(self.selection, self.title), left_out=left_out)

    def settle(self, progress: Progress) -> None:
        """Pages are settled as they are read. Doing so first makes the summary agree with them."""
        while not refresh_stale(self.selection.pages, seconds=1):
            progress(0, 0)

    def pages(self, progress: Progress = unreported, detail: bool = True) -> Iterator[IndexPage]:
        """With or without records, less what the options leave out. It may be called again."""
        total = self.selection.pages.count()
        for done, page in enumerate(self._read(detail), 1):
            if not (self.options.public_only and page.withdrawn):
                yield self._narrowed(page)
            progress(done, max(done, total))

    def _read(self, detail: bool) -> Iterable[IndexPage]:
        return read_pages(self.selection, detail=detail, settling=True)

    def _narrowed(self, page: IndexPage) -> IndexPage:
        if self.options.checked_only:
            page = replace(page, records=tuple(each for each in page.records if each.checked))
        if self.options.public_only:
            public = (self._as_public(each) for each in page.records if not each.withdrawn)
            page = replace(page, records=tuple(public))
        return page

    def _as_public(self, record: IndexRecord) -> IndexRecord:
        if keys := self._repeating_the_withdrawn.get(record.pk, set()) & record.cells.keys():
            return replace(record, cells=record.cells | dict.fromkeys(keys, LACKING))
        return record

    @cached_property
    def _repeating_the_withdrawn(self) -> dict[int, set[str]]:
        """By record, the fields whose dittos would give a withdrawn value away."""
        dittos = Value.objects.filter(
            REPEATS_WITHDRAWN, ditto_of__field__record__page__batch__in=self.selection.batches
        )
        keys = defaultdict(set)
        for record, key in dittos.values_list("field__record", "field__key"):
            keys[record].add(key)
        return keys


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

    def file_name(self, title: str) -> str:
        """Several formats share an extension, so all but the plainest add their name."""
        suffix = "" if self.name == self.extension else f"-{self.name}"
        return f"{file_stem(title)}{suffix}.{self.extension}"


def file_stem(title: str) -> str:
    return slugify(title, allow_unicode=True)[:LONGEST_STEM] or "kinscribe"


def spooled(stream: Stream) -> Write:
    return lambda export, file, progress: file.writelines(stream(export, progress))
