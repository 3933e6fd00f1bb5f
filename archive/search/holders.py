"""Which records have a word. A common name has too many postings to fetch as rows."""

from collections.abc import Iterable

import numpy as np
from django.db.models import F, QuerySet
from numpy.typing import NDArray

from archive.models import Posting
from archive.search.criteria import Wanted
from archive.search.joined import Joined

BATCHES = 2**24  # a key is a record's id times this, plus its batch's
Keys = NDArray[np.int64]
Scores = NDArray[np.float32]


class Holders:
    """Among some postings, for one search. No term is fetched twice."""

    def __init__(self, postings: QuerySet[Posting], by_record: bool = False) -> None:
        # With the term as a sum, the database cannot go by the index of terms.
        self.postings = postings.annotate(word=F("term") + 0 if by_record else F("term"))
        self._fetched: dict[tuple[tuple[int, ...], int], dict[bool, Keys]] = {}

    def of(self, wanted: Wanted) -> tuple[Keys, Scores]:
        """In order, each with the score of its best form."""
        self._fetch(wanted.kinds, wanted.variants)
        forms = [
            (score, keys)
            for term in wanted.variants
            for alternative, keys in self._fetched[wanted.kinds, term].items()
            if (score := wanted.score(term, wanted.kinds[0], alternative))
        ]
        forms.sort(key=lambda form: -form[0])
        each = [keys for _score, keys in forms]
        scores = np.repeat(np.array([form[0] for form in forms], np.float32), [*map(len, each)])
        keys, firsts = np.unique(np.concatenate([np.zeros(0, np.int64), *each]), return_index=True)
        return keys, scores[firsts]

    def _fetch(self, kinds: tuple[int, ...], terms: Iterable[int]) -> None:
        new = [term for term in terms if (kinds, term) not in self._fetched]
        self._fetched |= {(kinds, term): {} for term in new}
        postings = self.postings.filter(word__among=new, kind__in=kinds)
        joined = Joined(F("record") * BATCHES + F("batch"))
        for term, other, text in postings.values_list("word", "alternative").annotate(keys=joined):
            self._fetched[kinds, term][other] = np.fromstring(text or "", np.int64, sep=" ")
