NO_ROLE = ""
RULES = {}
