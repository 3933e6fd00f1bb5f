from archive.models import Role

NO_ROLE = ""
RULES = {
    Role.ARBITRATOR: "batch",
    Role.ARCHIVIST: "new-batch citation upload retry-all retry dismiss",
}
