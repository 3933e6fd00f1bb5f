"""Labels with no truth at all: the words that decode surely even in a new hand.

The reader's confidence alone will not do, since it misreads a strange capital the same way every
time. So each word also needs support from outside it: a grammar, a list or its neighbours.
"""

from collections.abc import Sequence
from os.path import commonprefix

from recognition.entities.menus import menu_for
from recognition.handwriting.lattice import to_symbols
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.results import FieldReading, PageResult, Record
from recognition.training.teaching.examples import Label
from recognition.training.teaching.writings import Wording, labels_of, writings_of
from recognition.vocabulary import Vocabulary

SURE = 0.9
SURE_DATE = 0.7
LEAST_CONFIDENCE = 0.1
COMMON = 2e-4  # of all the names counted
SHORTEST_WORD = 3
SHARED_START = 3  # letters


class Judge:
    """Says which words of a reading can be trusted."""

    def __init__(self, template: RecordTemplate, vocabulary: Vocabulary) -> None:
        self.template = template
        self.listed = {
            field.id: _listed(field, template.language, vocabulary) for field in template.fields
        }

    def labels(self, page: PageResult) -> list[Label]:
        found = list(writings_of(page, self.template))
        records = [record for record, _ in found]
        return labels_of(
            [
                Wording(writing, [self._phrase(records, row, name) for name in writing.fields])
                for row, (record, writings) in enumerate(found)
                for writing in writings
                if not record.unexplained and set(writing.fields) <= set(record.fields)
            ]
        )

    def _phrase(self, records: Sequence[Record], row: int, name: str) -> list[tuple[str, bool]]:
        field, reading = self.template.field(name), records[row].fields[name]
        if reading.ditto:
            return []
        words = reading.written.split()
        if field.type == "date":
            whole = reading.confidence > SURE_DATE
            return [(w, whole or (w.isalpha() and _undisputed(w, reading))) for w in words]
        if field.type in ("given_names", "full_name"):
            return [
                (w, to_symbols(w) in self.listed[name] and _undisputed(w, reading)) for w in words
            ]
        sure = reading.confidence > SURE and to_symbols(reading.written) in self.listed[name]
        if field.type == "surname":
            neighbours = [*records[max(0, row - 1) : row], *records[row + 1 : row + 2]]
            sure = sure and any(_confirms(other.fields[name], reading) for other in neighbours)
        return [(word, sure) for word in words]


def _listed(field: Field, language: str, vocabulary: Vocabulary) -> set[str]:
    if field.type in NAME_TYPES:
        counts = vocabulary.counts(f"{language}.{field.type}")
        least = 0 if field.type == "surname" else COMMON * sum(counts.values())
        return {name for name, count in counts.items() if count > least}
    if field.choices or field.word_list or field.type == "place":
        return set(map(to_symbols, menu_for(field, language, vocabulary).written))
    return set()


def _undisputed(word: str, reading: FieldReading) -> bool:
    symbols = to_symbols(word)
    return (
        len(symbols) >= SHORTEST_WORD
        and reading.confidence > LEAST_CONFIDENCE
        and all(f" {symbols} " in f" {to_symbols(other)} " for other in reading.alternatives[:1])
    )


def _confirms(neighbour: FieldReading, reading: FieldReading) -> bool:
    names = [to_symbols(each.written) for each in (neighbour, reading)]
    return len(commonprefix(names)) >= SHARED_START
