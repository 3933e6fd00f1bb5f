import os
from pathlib import PurePosixPath

from django.core.files.storage import Storage


class OwnNames(Storage):
    """A field's file gets a random suffix, so two requests at once never share or swap a file."""

    def generate_filename(self, filename: "str | os.PathLike[str]") -> str:
        path = PurePosixPath(super().generate_filename(filename).replace("\\", "/"))
        return str(path.with_name(self.get_alternative_name(path.stem, path.suffix)))
