from archive.keeping.bin import delete_batch
from archive.models import Role

NO_ROLE = "bin undo-deletion"
RULES = {Role.ARCHIVIST: "delete-batch delete-collection"}


def subjects(page, archivist):
    return {"bin": delete_batch(page.collection.batches.create(title="Deleted"), archivist)}
