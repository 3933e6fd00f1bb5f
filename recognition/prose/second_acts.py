"""Find by its tags an act that the layout took for more of the one above."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from rapidfuzz import fuzz

from recognition.prose.acts import FEWEST_WORDS, Act
from recognition.prose.mentions import NAMES, Mention, Text
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate

# Log odds, added to those of the layout.
WORTH_TAGGING = -2.5  # below this the layout shows no break
ACT_DATE_AGAIN, EVENT_DATE_AGAIN, STARTS_DATED, ANOTHER_PRINCIPAL = 2.0, 0.7, 1.0, 1.3
SURE, LIKELY = 0.8, 0.5  # of a tag; a whole date is seldom tagged by mistake
WHOLE_DATE, LEADING = 3, 4  # words
SAME_NAME = 58  # of 100
APART = 30  # words; a date or a name that is repeated sooner is of the same act
TOO_LONG = 1.8  # times the longest of its neighbours


def parted(act: Act, tagged: Callable[[Act], Text], template: RecordTemplate) -> list[Act]:
    """Each side of a break is tagged by itself, since the tagger expects one act."""
    rows = [row for row in _breaks(act) if act.starts[row] > WORTH_TAGGING]
    odds = {row: act.starts[row] + _odds(map(tagged, act.cut(row)), template) for row in rows}
    row = max(odds, key=lambda row: odds[row], default=0)
    if odds.get(row, 0) <= 0:
        return [act]
    return [each for half in act.cut(row, odds[row]) for each in parted(half, tagged, template)]


def doubted_row(act: Act, text: Text, alike: Sequence[Act], template: RecordTemplate) -> int | None:
    """Where a further act may start. `alike` are the page's other acts of the same kind."""
    pairs = [*pairwise(_act_dates(text)), *_further_principals(text, template)]
    spans = [(one.stop, other.start) for one, other in pairs if other.start - one.stop >= APART]
    if alike and len(act.words) > TOO_LONG * max(len(each.words) for each in alike):
        spans.append((len(act.words) // 3, 2 * len(act.words) // 3))
    if not spans:
        return None
    first, last = map(act.row_of, spans[0])
    rows = range(first + 1, last + 1)
    return max(rows, key=lambda row: (act.starts[row], row), default=None)


def _further_principals(text: Text, template: RecordTemplate) -> list[tuple[Mention, Mention]]:
    """Each with the one before. Another groom is only a misreading, if the bride is the same."""
    named = [own for field in _principals(template) if (own := _distinct(_named(text, field)))]
    return [pair for own in named for pair in pairwise(own)] if all(n[1:] for n in named) else []


def _breaks(act: Act) -> range:
    return range(1, act.row_of(max(len(act.words) - FEWEST_WORDS, 0)) + 1)


def _odds(halves: Iterable[Text], template: RecordTemplate) -> float:
    head, tail = halves
    dated = _act_dates(tail) if _act_dates(head) else []
    return (
        ACT_DATE_AGAIN * bool(dated)
        + STARTS_DATED * any(each.start < LEADING for each in dated)
        + EVENT_DATE_AGAIN * all(_sure(each, ["date"], ["event"]) for each in (head, tail))
        + ANOTHER_PRINCIPAL * _principal_changes(head, tail, template)
    )


def _principal_changes(head: Text, tail: Text, template: RecordTemplate) -> int:
    """-1 if one is named on both sides, as a bride is; 1 if each side has its own."""
    sides = [(_named(head, field), _named(tail, field)) for field in _principals(template)]
    same = [_same(one, other) for above, below in sides for one in above for other in below]
    return -1 if any(same) else int(bool(same))


def _principals(template: RecordTemplate) -> list[Field]:
    names = [f for f in template.enabled_fields if f.type in NAME_TYPES and not f.many]
    return [field for field in names if field.in_margin] or names[:1]


def _named(text: Text, field: Field) -> list[Mention]:
    return _sure(text, NAMES, field.persons) if field.persons else []


def _act_dates(text: Text) -> list[Mention]:
    dates = text.mentions(["date"], ["act"])
    return [each for each in dates if len(each.tokens) >= WHOLE_DATE and each.confidence >= LIKELY]


def _sure(text: Text, categories: Sequence[str], persons: Sequence[str]) -> list[Mention]:
    return [each for each in text.mentions(categories, persons) if each.confidence >= SURE]


def _distinct(names: Sequence[Mention]) -> list[Mention]:
    return [name for n, name in enumerate(names) if not any(_same(o, name) for o in names[:n])]


def _same(one: Mention, other: Mention) -> bool:
    """A name may be misread, turned round, or given in part."""
    first, second = (" ".join(token.symbols for token in each.tokens) for each in (one, other))
    return max(fuzz.ratio(first, second), fuzz.token_set_ratio(first, second)) >= SAME_NAME
