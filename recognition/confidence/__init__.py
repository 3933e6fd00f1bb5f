"""How likely a reading is to be wrong, and which readings may pass unseen."""

DEFAULT_TARGET = 0.02  # the share of wrong values allowed among those accepted
