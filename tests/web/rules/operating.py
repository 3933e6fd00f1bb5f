NO_ROLE = "health metrics operator operator-retry"
RULES = {}
