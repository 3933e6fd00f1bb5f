from archive.models import Role

NO_ROLE = ""
RULES = {
    Role.ARCHIVIST: "head-start",
}
