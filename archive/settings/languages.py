"""The interface's languages. Each but English has a catalogue in archive/locale/."""

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "French"), ("es", "Spanish")]
