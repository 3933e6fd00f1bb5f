from archive.models import Role

NO_ROLE = "record public-collection public-scan public-crop public-manifest public-annotations"
RULES = {
    Role.ARCHIVIST: "publish withdraw-record withdraw-page publish-record publish-page",
}


def arguments(page, archivist):
    return {"record": [page.records.first().uuid]}


def subjects(page, archivist):
    return {"public": page}
