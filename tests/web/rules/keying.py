from archive.models import Role

NO_ROLE = ""
RULES = {
    Role.VOLUNTEER: "queue hand unskip practice practice-page answer skip task-note "
    "examples spellings crop",
}
