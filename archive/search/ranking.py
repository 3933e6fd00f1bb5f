"""How well each candidate matches, and why."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from django.db.models import Q

from archive.models import Posting
from archive.search.criteria import CITED_SCORE, Wanted, Years
from archive.search.variants import Variant
from archive.search.visibility import Viewer, Word

SCATTERED_SCORE = 0.99  # for each further field: Jean Martin, before a Jean and a Martin


@dataclass(frozen=True)
class Reason:
    word: str
    variant: Variant
    score: float
    field: int | None = None  # with none, the batch's citation has it
    alternative: bool = False


@dataclass(frozen=True)
class Match:
    record: int
    score: float
    reasons: list[Reason]
    in_years: bool  # a date that stands is in the range, if one was given


def matches(
    viewer: Viewer, records: list[int], ways: list[list[Wanted]], years: Years | None
) -> Iterator[Match]:
    """Those of the records that match on what the viewer may search."""
    terms = {term for way in ways for wanted in way for term in wanted.variants}
    dates = Q(kind=Posting.Kind.YEAR) if years else Q()
    words = defaultdict(list)
    for word in viewer.words(records, Q(word__among=terms) | dates):
        words[word.record].append(word)
    timely = [pk for pk in records if not years or _dated(years, words[pk], in_batch=True)]
    for pk, batch in viewer.records(timely).values_list("pk", "page__batch"):
        dated = _dated(years, words[pk], batch in years.batches) if years else 1
        found = [reasons for way in ways if (reasons := _reasons(way, words[pk], batch))]
        if dated and found:
            best = max(found, key=_score)
            yield Match(pk, dated * _score(best), best, in_years=dated == 1)


def _dated(years: Years, words: list[Word], in_batch: bool) -> float:
    """A record with no year goes by its register's."""
    own = [word for word in words if word.kind == Posting.Kind.YEAR]
    standing = {word.term for word in own if not word.alternative}
    if standing & years.terms:
        return 1
    possible = any(word.term in years.terms for word in own)
    return CITED_SCORE if possible or (not standing and in_batch) else 0


def _score(reasons: list[Reason]) -> float:
    fields = len({reason.field for reason in reasons})
    return fmean(reason.score for reason in reasons) * SCATTERED_SCORE ** (fields - 1)


def _reasons(way: list[Wanted], words: list[Word], batch: int) -> list[Reason]:
    """The best for each typed word, or none at all if one is missing."""
    options = [_options(wanted, words, batch) for wanted in way]
    if not all(options):
        return []
    shared = Counter(field for own in options for field in {reason.field for reason in own})
    return [max(own, key=lambda r: (r.score, shared[r.field], -(r.field or 0))) for own in options]


def _options(wanted: Wanted, words: list[Word], batch: int) -> list[Reason]:
    options = [
        Reason(wanted.word, wanted.variants[word.term], score, word.value, word.alternative)
        for word in words
        if (score := wanted.score(word.term, word.kind, word.alternative))
    ]
    if cited := wanted.batches.get(batch):
        options.append(Reason(wanted.word, cited, cited.score * CITED_SCORE))
    return options
