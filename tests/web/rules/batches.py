from archive.models import Role

NO_ROLE = ""
RULES = {
    Role.ARBITRATOR: "batch batch-files",
    Role.ARCHIVIST: "new-batch citation upload retry-all retry dismiss dismiss-all add-folder"
    " add-manifest confirm-blanks arrange move-page rotate-page split-page folio mark-blank"
    " bring-back twins dismiss-fetches",
}
