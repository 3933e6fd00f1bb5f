"""The random draws: of fields and pages for the audit, and of fields to key blind."""

import random

from django.conf import settings

from archive.models import Basis

GOLDEN = (5**0.5 - 1) / 2
CHECKED_SHARE = 0.6  # of the audit's share, for fields that people settled
PAGE_SHARE = 4  # times the audit's share
LEAST_A_PAGE, MOST_CHANCE = 1.5, 0.15  # so that a short page is sampled too
KEPT_BLIND = 0.2  # of the doubted fields, in confirm-or-correct


def lot(page_id: int, column: str, row: int = 0) -> float:
    """Uniform for each row, and evenly spread down a column, so that no page is passed over."""
    start = random.Random(f"{settings.SECRET_KEY} {page_id} {column}").random()
    return (start + row * GOLDEN) % 1


def field_chance(share: float, basis: str, fields_on_page: int) -> float:
    if basis != Basis.ACCEPTED:
        return share * CHECKED_SHARE
    return max(share, min(LEAST_A_PAGE / fields_on_page, MOST_CHANCE, 3 * share))


def page_chance(share: float) -> float:
    return min(1, PAGE_SHARE * share)
