"""The notation of `formulas/*.txt`.

    3 rule = text      one way to write `rule`, with its weight; indented lines carry it on
    {a|b}  [a|b]       one of these; one of these half the time. A whole line may be `a|b` too
    {il/elle}          by the sex of the person concerned
    $rule $rule@bride  another rule; the same, concerning the bride
    <date@act text>    text with a category, a person, or both; `<- text>` has no category

A file may start with `include NAME`, and a rule that it defines replaces the included one.
"""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).with_name("formulas")
_RULE = re.compile(r"^(?:(\d+) )?(\w+) = (.*(?:\n .*)*)", re.MULTILINE)
_TOKEN = re.compile(r"\$\w+(?:@\w+)?|<[\w-]*(?:@\w+)? |[{}\[\]|/>]|[^$<{}\[\]|/>]+")
_CLOSERS = {"{": "}", "[": "]", "<": ">"}


@dataclass(frozen=True, slots=True)
class Choice:
    options: list[list["Node"]]
    by_sex: bool = False


@dataclass(frozen=True, slots=True)
class Marked:
    category: str | None  # None keeps what surrounds it
    person: str | None
    body: "Node"


@dataclass(frozen=True, slots=True)
class Call:
    rule: str


Node = str | Choice | Marked | Call


@functools.cache
def load_formulas(name: str) -> dict[str, Choice]:
    text = (FOLDER / f"{name}.txt").read_text("utf-8")
    included = re.search(r"^include (\S+)", text, re.MULTILINE)
    return (load_formulas(included[1]) if included else {}) | parse(text)


def parse(text: str) -> dict[str, Choice]:
    rules: dict[str, Choice] = {}
    for weight, name, body in _RULE.findall(text):
        way = _choice(iter(_TOKEN.findall(" ".join(body.split()))), "")
        rules.setdefault(name, Choice([])).options.extend([[way]] * int(weight or 1))
    return rules


def _choice(tokens: Iterator[str], closer: str) -> Choice:
    sexes, found = [Choice([[]])], ""
    for token in tokens:
        if token in _CLOSERS.values():
            found = token
            break
        if token == "/":
            sexes.append(Choice([[]]))
        elif token == "|":
            sexes[-1].options.append([])
        else:
            sexes[-1].options[-1].append(_node(token, tokens))
    if found != closer:
        raise ValueError(f"a formula has {found or 'its end'} where {closer or 'its end'} belongs")
    choice = Choice([[own] for own in sexes], by_sex=True) if sexes[1:] else sexes[0]
    return Choice([[choice], []]) if closer == "]" else choice


def _node(token: str, tokens: Iterator[str]) -> Node:
    name, _, person = token[1:].strip().partition("@")
    if token[0] == "$":
        return Marked(None, person, Call(name)) if person else Call(name)
    if token[0] == "<":
        return Marked(name.strip("-") if name else None, person or None, _choice(tokens, ">"))
    return _choice(tokens, _CLOSERS[token]) if token in _CLOSERS else token
