from archive.models import Role

NO_ROLE = "search"
RULES = {
    Role.VOLUNTEER: "words like-word alike",
}
