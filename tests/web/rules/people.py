from archive.models import Role

NO_ROLE = (
    "sign-in sign-out join sign-up forgotten reset "
    "account password email new-token revoke-token delete-account"
)
RULES = {
    Role.VOLUNTEER: "my-work credit",
    Role.ARBITRATOR: "notes close-note",
    Role.ARCHIVIST: "people invite revoke change-role withdraw-answers restore-answers "
    "password-link",
}


def arguments(page, archivist):
    token = archivist.api_tokens.create(name="a", digest="a")
    return {"join": ["unknown"], "reset": ["unknown"], "revoke-token": [token.pk]}
