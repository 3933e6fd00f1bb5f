from archive.models import Role

NO_ROLE = ""
RULES = {
    Role.VOLUNTEER: "scan",
    Role.ARBITRATOR: "page history add-row thumbnail page-template remove-row restore-row "
    "rebox-row retag field field-history rebox-field line",
    Role.ARCHIVIST: "new-template design-collection template replace-template template-file"
    " revise-template design-batch batch-template designer survey preview "
    "save-design trial",
}
