from archive.imports.errands import PREVIEW
from archive.models import Role

NO_ROLE = ""
RULES = {
    Role.ARCHIVIST: "head-start import",
}


def subjects(page, archivist):
    return {
        "imports": page.collection.errands.create(
            kind=PREVIEW, batch=page.batch, options={"name": "index.csv"}
        )
    }
