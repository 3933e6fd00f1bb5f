"""Synthetic typed forms, and the template that an archivist would make from one."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from recognition.record_templates import Anchor, Field, RecordTemplate, Spot

QUESTIONS = {
    "groom": "Full name of groom",
    "groom_home": "Residence",
    "groom_born": "Place of birth",
    "trade": "Usual occupation",
    "bride": "Full name of bride",
    "bride_home": "Residence",
    "bride_born": "Place of birth",
    "minister": "By whom married",
}
ANSWERS = {
    "groom": "Henry Martin",
    "groom_home": "Boston",
    "groom_born": "Vermont",
    "trade": "Carpenter",
    "bride": "Alice Turner",
    "bride_home": "Denver",
    "bride_born": "Canada",
    "minister": "Samuel Parker",
}
TYPES = {"groom": "full_name", "bride": "full_name", "minister": "full_name", "trade": "text"}


@dataclass
class Printing:
    pitch: int = 52
    type_size: int = 20
    width: int = 640


class Page:
    def __init__(self, width=760, height=620):
        self.image = Image.new("L", (width, height), 235)
        self.draw = ImageDraw.Draw(self.image)
        self.anchors, self.spots = [], []

    @property
    def grey(self):
        return np.asarray(self.image)

    def put(self, text, x, y, size):
        font = ImageFont.load_default(size)
        self.draw.text((x, y), text, 20, font, "ls")
        return x, y - size, x + round(font.getlength(text)), y + size // 2

    def print(self, text, x, y, size=20):
        self.anchors.append(Anchor(text, self.put(text, x, y, size)))
        return self.anchors[-1].box[2]

    def fill(self, anchor):
        left, top, right, bottom = anchor.box
        size = 100 * (right - left) / ImageFont.load_default(100).getlength(anchor.text)
        self.put(anchor.text, left, top + 0.68 * (bottom - top), size)

    def ask(self, name, label, answer, x, y, right, size=20):
        left = self.print(label, x, y, size) + 6
        for dot in range(left, right, 7):
            self.draw.rectangle((dot, y + 1, dot + 2, y + 2), 40)
        self.spots.append(Spot(name, (left, y - 33, right, y + 11), (label,)))
        if answer:
            self.put(answer, left + 16, y - 4, 28)

    def form(self, answers=ANSWERS, questions=QUESTIONS, x=50, y=60, printing=None):
        printing = printing or Printing()
        self.print("CERTIFICATE OF MARRIAGE", x + 150, y, printing.type_size + 6)
        for row, (name, label) in enumerate(questions.items(), 1):
            line = y + row * printing.pitch
            self.ask(
                name, label, answers.get(name), x, line, x + printing.width, printing.type_size
            )
        return self

    def template(self):
        names = dict.fromkeys(spot.field for spot in self.spots)
        fields = tuple(Field(name, name, TYPES.get(name, "place")) for name in names)
        return RecordTemplate(
            1,
            "Synthetic",
            "form",
            "en",
            fields,
            spots=tuple(self.spots),
            anchors=tuple(self.anchors),
        )
