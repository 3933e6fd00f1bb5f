"""Which page another program, or a spreadsheet, means by a name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

_EXTENSION = re.compile(r"\.(jpe?g|png|tiff?|webp|jp2|j2k|jpx|hei[cf]|pdf)\Z", re.IGNORECASE)


def as_page_name(file_name: str) -> str:
    name = _EXTENSION.sub("", file_name.replace("\\", "/").removeprefix("./"))
    return unicodedata.normalize("NFC", name)


def pair_names(given: Iterable[str], pages: Collection[str]) -> dict[str, str]:
    """The page that each name means, where only one name and only one page are so alike."""
    pairs: dict[str, str] = {}
    names, free = set(given), set(pages)
    for key in (str, str.casefold, _unpadded, _last_part):
        alike = _by(key, pages if key is _last_part else free)
        for shared, (name, *others) in _by(key, names - pairs.keys()).items():
            page, *rivals = alike.get(shared, [""])
            if page in free and not others and not rivals and _same_folders(name, page):
                pairs[name] = page
                free.remove(page)
    return pairs


def _by(key: Callable[[str], str], names: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[key(name)].append(name)
    return groups


def _unpadded(name: str) -> str:
    return re.sub(r"(?<![0-9])0+(?=[0-9])", "", name.casefold())


def _last_part(name: str) -> str:
    return _unpadded(name).rpartition("/")[2]


def _same_folders(name: str, page: str) -> bool:
    """`12` may be `1903/12`, but `1904/12` is not."""
    parts = (reversed(_unpadded(each).split("/")) for each in (name, page))
    return all(one == other for one, other in zip(*parts, strict=False))
