from archive.models import Role

NO_ROLE = "home new-collection sample"
RULES = {
    Role.VOLUNTEER: "collection",
    Role.ARCHIVIST: "settings review-settings dashboard target teach roll-back lists "
    "read-again remove-list",
}
