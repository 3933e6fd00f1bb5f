"""Synthetic typed sheets for a ruled template."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont


def ruled_sheet(template, rows, zoom=1.0, row_lines=True, struck=(), extras=None):
    """A row gives each column's text under its heading. A leading dash is drawn as a stroke.

    `extras` are rows by their place, such as -1 or 2.5. Those between two rows are smaller.
    """
    left, top, right, bottom = (round(side * zoom) for side in template.body)
    shares = np.cumsum([0, *(column.width for column in template.columns)])
    edges = left + (right - left) * shares / shares[-1]
    count = template.lines or len(rows)
    pitch = (bottom - top) / count
    image = Image.new("L", (right + left, bottom + round(3 * pitch)), 232)
    draw = ImageDraw.Draw(image)
    for x in edges:
        draw.line((x, top - 2.5 * pitch, x, bottom), 70, 2)
    for row in [-2.5, *(range(count + 1) if row_lines else (0, count))]:
        draw.line((left, top + row * pitch, right, top + row * pitch), 110, 2)
    for number, row in [*enumerate(rows), *(extras or {}).items()]:
        font = ImageFont.load_default((0.45 if number % 1 and 0 < number < count else 0.62) * pitch)
        y = top + (number + 0.8) * pitch
        for column, x in zip(template.columns, edges, strict=False):
            text, x = row.get(column.heading, ""), x + 0.2 * pitch
            if text.startswith("- "):
                draw.line((x, y - 0.2 * pitch, x + 2 * pitch, y - 0.2 * pitch), 30, 2)
                text, x = text[2:], x + 2.4 * pitch
            draw.text((x, y), text, 25, font, "ls")
        if number in struck:
            draw.line((left + 5, y - 0.26 * pitch, right - 5, y - 0.3 * pitch), 30, 2)
    return np.asarray(image)
