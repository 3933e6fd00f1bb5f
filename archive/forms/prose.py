from typing import Any

from django import forms
from django.utils.text import format_lazy, normalize_newlines
from django.utils.translation import gettext_lazy as _


class ProseField(forms.CharField):
    """Lines of plain text, with their limit stated."""

    def __init__(self, longest: int, **options: Any) -> None:
        limit = format_lazy(_("Plain text, up to {longest:,} characters."), longest=longest)
        super().__init__(max_length=longest, help_text=limit, **options)

    def to_python(self, value: Any) -> str:
        # A browser counts a line break as one character, and sends two.
        return normalize_newlines(super().to_python(value) or "")
