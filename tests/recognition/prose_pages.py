"""Pages of running text that read exactly as given, and a tagger that is told the answers.

Words are tagged by writing `Anne_Marie/name/child`. A line's margin note comes before a `|`.
"""

from difflib import SequenceMatcher

from PIL import Image, ImageDraw, ImageFont

from recognition.handwriting.lattice import Lattice
from recognition.handwriting.words import read_words
from recognition.model import load_model
from recognition.prose.records import prose_records
from recognition.results import Box, Layout, Line, PageReading, PageResult
from recognition.tagging.tags import Tag
from recognition.template_files import load_template

SIZE, PITCH, LETTER, MARGIN, WIDTH = 30, 40, 14, 300, 1400


def words_of(text):
    """Each with its tag."""
    parts = (part.split("/") for part in text.split())
    return [(word, Tag(*tag)) for words, *tag in parts for word in words.split("_")]


def plain(text):
    return " ".join(word for word, _ in words_of(text))


class ToldTagger:
    def __init__(self, lines):
        self.told = [pair for line in lines for pair in words_of(line.split("|")[-1])]

    def tag(self, texts):
        return [self._tags(words) for words in texts]

    def _tags(self, words):
        tags = [Tag()] * len(words)
        matcher = SequenceMatcher(None, words, [word for word, _ in self.told], autojunk=False)
        for own, told, count in matcher.get_matching_blocks():
            tags[own : own + count] = [tag for _, tag in self.told[told : told + count]]
        return tags


def read(lines, top=200, foot=200):
    placed, lattices = [], []
    for number, text in enumerate(lines):
        note, _, body = text.rpartition("|")
        for x, words in ((20, plain(note)), (MARGIN, plain(body))):
            if words:
                y, right = top + number * PITCH, x + LETTER * len(words)
                placed.append(Line(((x, y), (right, y)), SIZE, Box(x, y - 20, right - x, SIZE)))
                lattices.append(Lattice.of_text(words, [0.995] * len(words), x, right))
    lexicon = load_model().vocabulary.lexicon("fr", "words")
    layout = Layout(WIDTH, top + PITCH * len(lines) + foot, lines=tuple(placed))
    return layout, PageReading("test", read_words(lattices, placed, lexicon))


def result_of(lines, preset="fr-act", lists=None, **margins):
    (layout, reading), template = read(lines, **margins), load_template(preset)
    vocabulary = load_model().vocabulary.with_lists(lists or {})
    records = prose_records(layout, reading, template, vocabulary, ToldTagger(lines))
    return PageResult(layout, reading, records)


def values(record):
    return {name: field.standard for name, field in record.fields.items() if field.standard}


def printed(lines):
    image = Image.new("L", (1150, 200 + 44 * len(lines)), 235)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(25)
    for number, text in enumerate(lines):
        note, _, body = text.rpartition("|")
        for x, words in ((20, note), (240, body)):
            draw.text((x, 100 + 44 * number), plain(words), 30, font)
    return image


BIRTH = [
    "Naissance de|L'an mil_huit_cent_vingt,_le_premier_mars,/date/act devant nous maire de",
    "Louise|la commune de Redon/place/act est comparu Pierre/name/father Morel,/surname/father"
    " laboureur, lequel",
    "Morel|nous a présenté un enfant du sexe féminin, né hier/date/event de lui déclarant",
    "et de Jeanne/name/mother Perrin,/surname/mother et auquel il a donné le prénom de"
    " Louise,/name/child",
    "en présence de Jean/name/witness Robin/surname/witness et de Louis/name/witness"
    " Garnier,/surname/witness qui ont déclaré ne",
    "savoir signer.",
]
BURIAL = [
    "Le six_avril_mil_huit_cent_vingt/date/act a été inhumé dans le cimetière de",
    "cette paroisse le corps de Julien/name/deceased Moreau,/surname/deceased laboureur, décédé",
    "le quatre_dudit_mois/date/event au bourg, âgé de soixante_ans,/age/deceased en présence de",
    "ses enfants qui ont signé avec nous.",
]
MIXED = [
    "On the third day of March 1794 was baptised Mary, daughter of John",
    "Turner, labourer, and Sarah his wife, of this parish, by me Thomas Hill,",
    "curate.",
    "",
    "On the ninth day of April 1794 William Parker of this parish, bachelor,",
    "and Anne Wright of this parish, spinster, were married by banns in the",
    "presence of Henry Cooper.",
    "",
    "On the second day of June 1794 was buried Richard Walker, labourer, of",
    "this parish, aged seventy years, by me Thomas Hill, curate of this",
    "parish.",
]
