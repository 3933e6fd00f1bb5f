"""Third stage: which records the text holds."""
