from archive.models import Role

NO_ROLE = ""
RULES = {
    Role.ARCHIVIST: "export template-csv batch-csv",
}
