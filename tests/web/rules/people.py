from archive.models import Role

NO_ROLE = "sign-in sign-out password join sign-up"
RULES = {
    Role.VOLUNTEER: "my-work credit",
    Role.ARBITRATOR: "notes close-note",
    Role.ARCHIVIST: "people invite revoke change-role withdraw-answers restore-answers",
}
