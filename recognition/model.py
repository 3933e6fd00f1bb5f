"""A model: a folder with the page network, the line reader, the tagger and their vocabulary."""

import functools
import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from recognition.confidence.calibration import Calibration
from recognition.errors import InputError
from recognition.handwriting.engine import Engine
from recognition.handwriting.reader import Reader
from recognition.runtime import Runner, load_runner
from recognition.tagging.tagger import TAGGER, TAGGER_FILE, Tagger, load_tagger
from recognition.vocabulary import Lists, Vocabulary

SHIPPED = Path(__file__).with_name("weights")
MANIFEST = "model.json"
CALIBRATION = "calibration.json"  # not in the manifest, whose hash it carries
FORMAT = 1
NETWORKS = ("page", "reader", TAGGER)


class Versioned(msgspec.Struct):
    """All that every format of a manifest will have in common."""

    format: int


class Manifest(Versioned):
    files: dict[str, str]  # the SHA-256 of each, so that no part can be swapped or damaged unseen


@dataclass(frozen=True)
class Model:
    folder: Path
    page_network: Runner
    engine: Engine
    vocabulary: Vocabulary

    @property
    def version(self) -> str:
        return self.engine.version

    @property
    def calibration(self) -> Calibration:
        """The prior, which accepts nothing, unless the folder has one for these very weights."""
        stored = _stored_calibration(self.folder / CALIBRATION)
        return (
            stored if stored and stored.model == self.version else Calibration.prior(self.version)
        )

    @property
    def tagger(self) -> Tagger:
        """The folder's own, or the shipped one if it has none."""
        own = (self.folder / TAGGER_FILE).is_file()
        return _tagger(self.folder if own else SHIPPED, self.version)

    def with_lists(self, lists: Lists) -> "Model":
        return replace(self, vocabulary=self.vocabulary.with_lists(lists))


def load_model(name: Path | str | None = None) -> Model:
    """The shipped model, one made by training, or the shipped one with another engine's reader."""
    folder = SHIPPED if name is None else Path(name)
    if (folder / MANIFEST).is_file():
        return _own_model(folder.resolve(), (folder / MANIFEST).read_bytes())
    return _with_engine(name)


def teachable_model(folder: Path | None) -> Model:
    if folder and not (folder / MANIFEST).is_file():
        raise InputError(f"{folder} was not made by `kinscribe train`, so it cannot be taught")
    return load_model(folder)


@contextmanager
def new_model_folder(folder: Path) -> Iterator[Path]:
    """A place to build a model, moved into `folder` once it is whole. Other files there stay."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
        yield Path(scratch)
        for pattern in ("vocabulary/taught.*", TAGGER_FILE, CALIBRATION):
            for stale in folder.glob(pattern):
                stale.unlink()
        built = Path(scratch)
        for part in [*_parts(built), *built.glob(CALIBRATION), built / MANIFEST]:
            place = folder / part.relative_to(scratch)
            place.parent.mkdir(exist_ok=True)
            part.replace(place)


def network_files(folder: Path) -> list[Path]:
    return [path for name in NETWORKS for path in folder.glob(f"{name}.*")]


def _parts(folder: Path) -> list[Path]:
    """Not `words/`, which all models share: its hash is stored with the vectors that it makes."""
    return sorted([*network_files(folder), *folder.glob("vocabulary/*")])


def seal(folder: Path) -> None:
    """Write the manifest, which makes the folder a model."""
    files = {
        path.relative_to(folder).as_posix(): _digest(path.read_bytes()) for path in _parts(folder)
    }
    (folder / MANIFEST).write_bytes(
        msgspec.json.format(msgspec.json.encode(Manifest(FORMAT, files)))
    )


def save_calibration(calibration: Calibration, folder: Path) -> None:
    (folder / CALIBRATION).write_bytes(msgspec.json.encode(calibration))


def _stored_calibration(path: Path) -> Calibration | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Calibration) if path.exists() else None
    except (msgspec.DecodeError, OSError) as error:
        raise InputError(
            f"{path} is damaged ({error}): train again, or delete it to accept nothing unseen"
        ) from error


@functools.lru_cache(maxsize=4)
def _own_model(folder: Path, listing: bytes) -> Model:
    try:
        if (found := msgspec.json.decode(listing, type=Versioned).format) > FORMAT:
            raise InputError(
                f"{folder} was made by a later Kinscribe (model format {found}). Upgrade to use it."
            )
        manifest = msgspec.json.decode(listing, type=Manifest)
    except msgspec.DecodeError as error:
        raise InputError(f"{folder / MANIFEST} is damaged: {error}") from error
    for name, digest in manifest.files.items():
        if not (folder / name).is_file() or _digest((folder / name).read_bytes()) != digest:
            raise InputError(f"the model in {folder} is damaged: {name} is missing or was changed")
    reader = Reader(load_runner(folder, "reader"), _digest(msgspec.json.encode(manifest))[:12])
    return Model(folder, load_runner(folder, "page"), reader, Vocabulary(folder))


@functools.lru_cache(maxsize=4)
def _tagger(folder: Path, version: str) -> Tagger:
    """The version is only a key: a folder that is taught again holds another tagger."""
    return load_tagger(folder)


@functools.lru_cache(maxsize=1)
def _with_engine(name: Path | str) -> Model:
    from recognition.engines import load_engine

    return Model(SHIPPED, load_runner(SHIPPED, "page"), load_engine(name), Vocabulary(SHIPPED))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
