"""Laying an imported transcription over a page's lines."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from archive.imports.placing import Boxed, Placed, same_line
from archive.models import Line, LineAnswer, Page, User
from archive.processing.storing import renumber_lines
from archive.review.answers import standing_answer

MOSTLY = 0.6


def take_lines(page: Page, imported: Sequence[Placed], author: User | None) -> dict[str, int]:
    """Counts the `lines` stored, and those left out so that a person's text is `kept`."""
    old = list(page.lines.prefetch_related("answers"))
    standing = {line: standing_answer(line) for line in old}
    typed = {line for line, answer in standing.items() if answer and not answer.imported}
    texts = {line: answer.text for line, answer in standing.items() if answer}
    boxes = Boxed((line, line.box) for line in old if line in typed or texts.get(line) != "")
    under = [boxes.at(new.box, same_line) for new in imported]

    homes = _already_there(imported, under, texts)
    there = set(homes.values())
    blocked = {at for at, lines in enumerate(under) if at not in homes and typed & set(lines)}
    wanted = {
        at: [line for line in lines if line not in there]
        for at, lines in enumerate(under)
        if at not in homes and at not in blocked
    }
    if not wanted:
        return {"lines": 0, "kept": len(blocked)}

    covered = _covered(imported, wanted)
    for at, lines in wanted.items():
        homes[at] = _home(page, imported[at], lines, covered)
    answers = [(homes[at], imported[at].text) for at in wanted]
    # What an earlier import said cannot be deleted, so it is blanked.
    answers += [(line, "") for line in covered if line in texts]
    page.lines.filter(pk__in=[line.pk for line in covered], answers=None).delete()
    left = [line for line in old if line not in covered or line.answers.all()]
    listed = [homes[at] for at in sorted(homes)]
    by_rows = old and page.definition.kind == "table"
    renumber_lines(
        page, _in_our_order(left, listed, old) if by_rows else _in_its_order(left, listed)
    )
    LineAnswer.objects.bulk_create(
        LineAnswer(line=line, text=text, author=author, imported=True) for line, text in answers
    )
    return {"lines": len(wanted), "kept": len(blocked)}


def _already_there(
    imported: Sequence[Placed], under: Sequence[list[Line]], texts: dict[Line, str]
) -> dict[int, Line]:
    homes, free = {}, dict(texts)
    for at, lines in enumerate(under):
        same = [line for line in lines if free.get(line) == imported[at].text]
        if same:
            homes[at] = min(same, key=lambda line: line.box != imported[at].box)
            del free[homes[at]]
    return homes


def _covered(imported: Sequence[Placed], wanted: dict[int, list[Line]]) -> set[Line]:
    """The lines that the imported ones stand for. One that they only touch is other writing."""
    widths: dict[Line, int] = {}
    for at, lines in wanted.items():
        for line in lines:
            widths[line] = widths.get(line, 0) + imported[at].box.shared_width(line.box)
    return {line for line, width in widths.items() if width >= MOSTLY * line.w}


def _home(page: Page, new: Placed, under: Sequence[Line], covered: set[Line]) -> Line:
    """The machine's line, if it is the same one, which is then taken out of `covered`."""
    whole = [
        line
        for line in under
        if line in covered and new.box.shared_width(line.box) >= MOSTLY * line.w
    ]
    if len(whole) == 1 and whole[0].w >= MOSTLY * new.box.w:
        covered.remove(whole[0])
        return whole[0]
    text = " ".join(line.text for line in sorted(whole, key=lambda line: line.x))
    confidence = min((line.confidence for line in whole), default=0)
    return Line(page=page, text=text, confidence=confidence, **asdict(new.box))


def _in_our_order(
    left: Sequence[Line], imported: Sequence[Line], old: Sequence[Line]
) -> list[Line]:
    """Ours goes row by row, where other programs often go down a column or across a spread."""
    middles = np.array([line.box.middle for line in old])
    reaches = np.array([(line.w / 2, 0) for line in old])

    def place(line: Line) -> tuple[int, bool]:
        if line.pk:
            return line.position, False
        gaps = np.maximum(abs(middles - line.box.middle) - reaches, 0)
        return old[int(np.hypot(*gaps.T).argmin())].position, True

    return sorted([*left, *(line for line in imported if not line.pk)], key=place)


def _in_its_order(old: Sequence[Line], imported: Sequence[Line]) -> list[Line]:
    """The file's order, with each other line after the imported one that is nearest above it."""
    after: dict[int, list[Line]] = {}
    listed = {line.pk for line in imported}
    boxes = [line.box for line in imported]
    for line in old:
        if line.pk not in listed:
            own = line.box
            above = (at for at, box in enumerate(boxes) if box.y <= own.middle[1])
            nearest = min(above, key=lambda at: own.gap_to(boxes[at]), default=-1)
            after.setdefault(nearest, []).append(line)
    rest = (each for at, line in enumerate(imported) for each in (line, *after.get(at, ())))
    return [*after.get(-1, ()), *rest]
