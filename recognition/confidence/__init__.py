"""How likely a reading is to be wrong, and which readings may pass unseen."""
