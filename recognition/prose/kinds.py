"""Which of a template's kinds an act is, by its words and by who is in it."""

from recognition.entities.guesses import Guess
from recognition.handwriting.search import shares
from recognition.prose import cues
from recognition.prose.mentions import Text
from recognition.record_templates import Kind, RecordTemplate

EACH_PHRASE, ITS_PERSONS = 3.0, 3.0  # log odds


def kind_of(text: Text, margin: Text, template: RecordTemplate) -> tuple[Kind | None, Guess]:
    if not template.kinds:
        return None, Guess()
    chances = shares([_score(kind, text, margin) for kind in template.kinds])
    guesses = [
        Guess(k.name, k.name, p) for k, p in zip(template.kinds, chances.tolist(), strict=True)
    ]
    return template.kinds[int(chances.argmax())], Guess.best_of(guesses)


def _score(kind: Kind, text: Text, margin: Text) -> float:
    present = max((tag.confidence for tag in text.tags if tag.person in kind.persons), default=0)
    phrases = cues.holds([*margin.tokens, *text.tokens], kind.words)
    return EACH_PHRASE * sum(phrases) + ITS_PERSONS * present
