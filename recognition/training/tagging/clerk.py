"""Write one text from the formulas, with a tag for each word."""

import random
from collections.abc import Mapping

from recognition.tagging.tags import Example, Tag
from recognition.training.drawing import Urn
from recognition.training.tagging.grammar import Call, Choice, Marked, Node

NO_TAG = Tag()
WOMEN = {"bride", "mother", "groom_mother", "bride_mother", "godmother"}
CROWDS = {"witness", "other"}  # each mention is somebody new
FAMILIES = {
    "child": "father",
    "deceased": "father",
    "groom": "groom_father",
    "bride": "bride_father",
}
FIGURES = {"day_figures": (1, 31), "small_figures": (1, 95), "year_figures": (1600, 1960)}
Piece = tuple[str, Tag]


class Clerk:
    """It keeps each person's name and sex, and its own order of names, throughout the text."""

    def __init__(
        self, rules: Mapping[str, Choice], urns: Mapping[str, Urn], rng: random.Random
    ) -> None:
        self.rules, self.urns, self.rng = rules, urns, rng
        self.surname_first = rng.choice([0, 0, 0, 0.1, 0.5, 0.9])
        self.women = WOMEN | {p for p in ("child", "other") if rng.random() < 0.5}
        self.women.add(rng.choice(["deceased", "spouse"]))
        if rng.random() < 0.1:
            self.women.add("witness")
        self._names: dict[tuple[str, str], str] = {}
        self._pieces: list[Piece] = []

    def write(self, rule: str) -> Example:
        self._pieces = []
        self._put(Call(rule), "", "other")
        return _in_words(self._pieces)

    def _put(self, node: Node, category: str, person: str) -> None:
        if isinstance(node, str):
            self._pieces.append((node, Tag(category, person) if category else NO_TAG))
        elif isinstance(node, Choice):
            pick = self.rng.random() * len(node.options)
            for part in node.options[person in self.women if node.by_sex else int(pick)]:
                self._put(part, category, person)
        elif isinstance(node, Marked):
            own = category if node.category is None else node.category
            self._put(node.body, own, node.person or person)
        else:
            self._put(self._meaning(node.rule, person), category, person)

    def _meaning(self, rule: str, person: str) -> Node:
        if rule == "name" and self.rng.random() < self.surname_first:
            return self.rules["listed_name"]
        if rule == "own_given":
            return self._name("new_given", person)
        if rule == "own_surname":
            return self._name("new_surname", FAMILIES.get(person, person))
        if rule in FIGURES:
            return str(self.rng.randint(*FIGURES[rule]))
        if rule == "any_capitalised":
            return self.urns["any_word"].draw(self.rng).capitalize()
        return self.urns[rule].draw(self.rng) if rule in self.urns else self.rules[rule]

    def _name(self, rule: str, person: str) -> str:
        if person in CROWDS or (rule, person) not in self._names:
            start = len(self._pieces)
            self._put(Call(rule), "", person)
            self._names[rule, person] = "".join(text for text, _ in self._pieces[start:])
            del self._pieces[start:]
        return self._names[rule, person]


def _in_words(pieces: list[Piece]) -> Example:
    """A word that is made of several pieces takes the first tag among them."""
    words: list[str] = []
    tags: list[Tag] = []
    is_open = False
    for text, tag in pieces:
        parts = text.split()
        if parts and words and (text[0] in ",;." or (is_open and text[0] != " ")):
            words[-1] += parts.pop(0)
            tags[-1] = tags[-1] if tags[-1].category or not text[0].isalnum() else tag
        words += parts
        tags += [tag] * len(parts)
        is_open = not text.endswith(" ")
    return Example(words, tags)
