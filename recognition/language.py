"""Words for users. They stay English unless the program around this package lends its own."""

from gettext import NullTranslations
from typing import Protocol

PRESET = "preset"  # the context of presets' words in the catalogues


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def pgettext(self, context: str, message: str, /) -> str: ...


_translator: Translator = NullTranslations()


def translate_with(translator: Translator) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    return _translator.gettext(message)


def gettext_noop(message: str) -> str:
    """Marks a constant, which goes through `gettext` where it is used."""
    return message


def as_shown(words: str) -> str:
    """A template's words are translated for as long as they are a preset's."""
    return words and _translator.pgettext(PRESET, words)
