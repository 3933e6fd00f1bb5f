"""Counts and shares as they are shown."""

from django.utils.formats import number_format
from django.utils.translation import gettext as _


def figure(count: float) -> str:
    return number_format(round(count), force_grouping=True)


def percent(share: float) -> str:
    """To about two figures, but never rounded to none or all."""
    cents = 100 * share
    places = 2 if cents < 1 else 1 if not 10 <= cents <= 99 else 0
    rounded = min(max(round(cents, places), 0.01), 99.9) if 0 < share < 1 else round(cents)
    return _("%s%%") % number_format(f"{rounded:g}")
