"""Gather lines into the blocks that bare paper parts."""

from collections.abc import Sequence

from recognition.results import Box


def blocks_of(boxes: Sequence[Box], gap: float) -> list[list[int]]:
    """Each block's places in `boxes`. No two blocks come within `gap` of each other."""
    blocks: list[list[int]] = []
    for number, box in enumerate(boxes):
        near = [block for block in blocks if any(box.gap_to(boxes[n]) < gap for n in block)]
        blocks = [block for block in blocks if block not in near]
        blocks.append([*(n for block in near for n in block), number])
    return blocks
