from archive.models import Role

NO_ROLE = "home new-collection sample"
RULES = {
    Role.VOLUNTEER: "collection",
    Role.ARCHIVIST: "errand settings review-settings dashboard target teach roll-back lists "
    "read-again remove-list",
}


def subjects(page, archivist):
    return {
        "errands": page.collection.errands.create(
            kind="export", author=archivist, options={"format": "xlsx"}
        )
    }
