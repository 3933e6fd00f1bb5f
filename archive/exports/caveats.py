"""The columns of the index that name the fields that were not checked."""

from collections import defaultdict
from collections.abc import Mapping

from archive.models import UNCHECKED, UNSETTLED, Content, Value

NEEDS_REVIEW, MACHINE_ONLY, SINGLE_KEYED = "needs_review", "machine_only", "single_keyed"


class Caveats:
    """Give it rows in order: a ditto is no surer than its source, nor than the dittos between."""

    def __init__(self) -> None:
        self._runs: dict[str, tuple[Value, set[str]]] = {}  # by field id: a source, and its dittos'

    def of_next_row(self, *halves: Mapping[str, Value]) -> dict[str, list[str]]:
        """The field ids that each column names. An act that runs over a page has two halves."""
        named = defaultdict(list)
        for key in halves[0]:
            for column in {each for half in halves for each in self._of(key, half[key])}:
                named[column].append(key)
        return named

    def _of(self, key: str, value: Value) -> set[str]:
        if not value.ditto_of:
            return _own(value)
        source, above = self._runs.get(key, (None, set()))
        columns = _own(value) | (above if source == value.ditto_of else _own(value.ditto_of))
        self._runs[key] = value.ditto_of, columns
        return columns


def _own(value: Value) -> set[str]:
    adrift = value.content == Content.DITTO and not value.ditto_of_id
    holds = {
        NEEDS_REVIEW: value.basis in UNSETTLED or adrift,
        MACHINE_ONLY: value.answer_id is None,
        SINGLE_KEYED: value.basis in UNCHECKED,
    }
    return {column for column in holds if holds[column]}
