"""What keyed values teach about running text: how their words look, and which words they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from recognition.entities.decoders import as_name
from recognition.handwriting.lattice import to_symbols
from recognition.prose.mentions import NAMES
from recognition.prose.tokens import Token, page_tokens
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.results import PageResult, Record, TaggedWord
from recognition.tagging.tags import UNKNOWN, Example, Tag
from recognition.training.teaching.answers import KeyedPage, KeyedRow, is_legible, record_at
from recognition.training.teaching.examples import Label, matches

# How alike a reading and a value must be to be of the same words.
TAGGED_ALIKE, ALIKE, SURELY_ALIKE = 0.55, 0.72, 0.85
SHORTEST = 4  # letters
Tags = list[Tag | None]


@dataclass(frozen=True)
class _Place:
    likeness: float
    words: range


def act_labels(result: PageResult, page: KeyedPage) -> list[Label]:
    """Wherever a keyed name or place is written, in the margin and the signatures too."""
    tokens = page_tokens(result.layout.lines, result.reading.lines)
    labels: dict[Token, Label] = {}
    for record, row in _keyed(result, page):
        untagged = {word.box for word in record.words if word.category not in (*NAMES, "place")}
        texts = [
            w for _, value in _values(row, page.template) for w in as_name(value.lower()).split()
        ]
        for token in (token for token in tokens if record.box.holds(*token.box.middle)):
            least = SURELY_ALIKE if token.box in untagged else ALIKE
            likeness, text = max(((_alike(token.symbols, t), t) for t in texts), default=(0, ""))
            if likeness >= least and len(text) >= SHORTEST and matches(token.word.text, text):
                labels[token] = _label(token, text)
    return list(labels.values())


def act_examples(result: PageResult, page: KeyedPage) -> list[Example]:
    """A person's own tags overrule those that follow from the values."""
    rows = {id(record): row for record, row in _keyed(result, page)}
    words: list[Sequence[TaggedWord]] = [record.words for record in result.records]
    tags = [_implied(record, rows.get(id(record)), page.template) for record in result.records]
    if page.template.each_mention:
        words, tags = [[w for own in words for w in own]], [[t for own in tags for t in own]]
    examples = []
    for own, implied in zip(words, tags, strict=True):
        given = (word.latest(page.tags) for word in own)
        known = [Tag(g.category, g.person) if g else t for g, t in zip(given, implied, strict=True)]
        if any(known):
            examples.append(Example([word.text for word in own], known))
    return examples


def _keyed(result: PageResult, page: KeyedPage) -> Iterator[tuple[Record, KeyedRow]]:
    for row in page.rows:
        if (number := record_at(row.box, result.records)) is not None:
            yield result.records[number], row


def _values(row: KeyedRow, template: RecordTemplate) -> Iterator[tuple[Field, str]]:
    """Those that stand as they are written. Surnames come last, to be found beside given names."""
    for field in sorted(template.enabled_fields, key=lambda field: field.type == "surname"):
        value = row.values.get(field.id, "")
        if field.categories and field.type in (*NAME_TYPES, "place", "text") and is_legible(value):
            yield from ((field, each) for each in (value.split(";") if field.many else [value]))


def _label(token: Token, text: str) -> Label:
    span = token.span
    mark = token.word.text[-1] if token.word.text[-1] in ",.;" else ""
    text = text if token.word.text[0].isupper() else text.lower()
    return Label(
        token.line, text + mark, (span.lattice.x_at(span.start), span.lattice.x_at(span.stop))
    )


def _implied(record: Record, row: KeyedRow | None, template: RecordTemplate) -> Tags:
    words = record.words
    tags: Tags = [None] * len(words)
    for field, value in _values(row, template) if row else ():
        persons = _persons(field, row.values if row else {}, template)
        category = field.categories[0] if len(field.categories) == 1 else UNKNOWN
        for place in _places(value, field, persons, words, tags):
            for n in place.words:
                agreed = field.takes(words[n].category, words[n].person) and (
                    not persons or words[n].person in persons
                )
                tags[n] = (
                    Tag(words[n].category, words[n].person)
                    if agreed
                    else Tag(category, persons[0] if persons else UNKNOWN)
                )
    return tags


def _persons(field: Field, values: dict[str, str], template: RecordTemplate) -> list[str]:
    """Those of the field's persons that the keyed kind of act has."""
    named = {values.get(each.id) for each in template.fields if not each.categories}
    of_kind = {person for kind in template.kinds if kind.name in named for person in kind.persons}
    return [person for person in field.persons if person in of_kind] or list(field.persons)


def _places(
    value: str, field: Field, persons: list[str], words: Sequence[TaggedWord], tags: Tags
) -> list[_Place]:
    """Where the tagger put the value, if it is there. Otherwise where it first is."""
    places = sorted(_windows(value, words), key=lambda place: -place.likeness)
    tagged = [
        place
        for place in places
        if all(field.takes(words[n].category, words[n].person) for n in place.words)
    ]
    if tagged:
        return tagged[:1]
    places = [place for place in places if place.likeness >= ALIKE]
    if field.type == "surname":  # a whole family has it, and an act may not give it to the child
        places = [place for place in places if _beside(place.words, tags, persons)]
    return places[:1] if len(to_symbols(value)) >= SHORTEST and _is_alone(places, field) else []


def _is_alone(places: list[_Place], field: Field) -> bool:
    """A given name that two people have says nothing of who is who."""
    rivals = [p for p in places[1:] if not set(p.words) & set(places[0].words)]
    return field.type != "given_names" or not rivals


def _beside(words: range, tags: Tags, persons: list[str]) -> bool:
    around = [*tags[max(words.start - 1, 0) : words.start], *tags[words.stop : words.stop + 1]]
    return any(tag and tag.category == "name" and tag.person in persons for tag in around)


def _windows(value: str, words: Sequence[TaggedWord]) -> Iterator[_Place]:
    symbols = [to_symbols(word.text) for word in words]
    for start in range(len(words)):
        for stop in range(start + 1, min(start + len(value.split()) + 1, len(words)) + 1):
            likeness = _alike("".join(symbols[start:stop]), value)
            if likeness >= TAGGED_ALIKE:
                yield _Place(likeness, range(start, stop))


def _alike(symbols: str, text: str) -> float:
    return Indel.normalized_similarity(symbols.replace(" ", ""), to_symbols(text).replace(" ", ""))
