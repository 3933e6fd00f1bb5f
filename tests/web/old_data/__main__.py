import json
import os
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

from archive import DATABASE
from archive.commands.installation import load_django

from . import FOLDER


def fill(folder):
    from django.core.management import call_command
    from django.db import connection

    from archive.keeping.backing_up import back_up
    from archive.models import User
    from recognition.template_files import template_text

    from ..building import exported, make_batch
    from ..keeping import all_files, work_on
    from ..running import PASSWORD

    call_command("migrate", verbosity=0)
    archivist = User.objects.create_user(
        "archivist", password=PASSWORD, may_create_collections=True, is_operator=True
    )
    batch = make_batch(archivist, audit_share=0.5)
    work_on(batch, archivist)
    expected = {"export": exported(batch), "files": all_files()}
    (folder / "expected.json").write_text(json.dumps(expected))
    (folder / "template.toml").write_text(template_text(batch.template.current.definition), "utf-8")
    back_up(folder / "backup.tar")
    connection.close()


def ownerless(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


for name in [name for name in os.environ if name.startswith("KINSCRIBE_")]:
    del os.environ[name]
with tempfile.TemporaryDirectory() as scratch:
    load_django(Path(scratch, "data"))
    fill(Path(scratch))
    data = [f"data/{name}" for name in (DATABASE, "secret-key", "files")]
    with tarfile.open(FOLDER / f"{version('kinscribe')}.tar.xz", "w:xz") as packed:
        for name in ["expected.json", "template.toml", "backup.tar", *data]:
            packed.add(Path(scratch, name), name, filter=ownerless)
