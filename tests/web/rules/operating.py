NO_ROLE = "health"
OPERATOR = "metrics operator operator-retry"
RULES = {}
