"""Background work. The database owns it; a message is only a nudge."""
