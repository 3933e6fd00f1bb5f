import numpy as np
import pytest
from msgspec.structs import replace

from recognition.model import load_model
from recognition.prose.records import prose_records
from recognition.prose.witness import witnessed
from recognition.tagging.tags import Tag
from recognition.template_files import load_template
from tests.recognition.prose_pages import ToldTagger, read

LABELS = [("", ""), ("name", "child"), ("name", "father")]
LETTER = ["I have sent the money to {} at Winchester and", "he is to bring it back with him."]


def mentions(name, source):
    lines = [line.format(name) for line in LETTER]
    template = replace(load_template("free-text"), tags_from=source)
    tagger = None if source == "images" else ToldTagger(lines)
    records = prose_records(*read(lines), template, load_model().vocabulary, tagger)
    return {record.fields["text"].written: record.fields["category"] for record in records}


def test_disagreement_lowers_confidence_and_changes_no_tag():
    seen = np.array([[0.1, 0.8, 0.1], [0, 0, 1]])
    agreed, disputed = witnessed([Tag("name", "child", 0.9)] * 2, seen, LABELS)
    assert agreed == Tag("name", "child", 0.9)
    assert disputed == Tag("name", "child", pytest.approx(0.45))


def test_the_witness_has_no_say_on_a_label_that_it_never_learnt():
    tag = Tag("age", "child", 0.9)
    assert witnessed([tag], np.array([[1, 0, 0]]), LABELS) == [tag]


def test_images_alone_find_a_person_with_no_text_tagger():
    assert mentions("Captain John Smith", "images")["John Smith"].standard == "person"


def test_a_wrong_tag_is_doubted_only_when_the_images_are_asked():
    wrong = "Captain John_Smith/date/other"
    alone, checked = (mentions(wrong, source)["John Smith"] for source in ("text", "both"))
    assert (alone.standard, checked.standard) == ("date", "date")
    assert checked.confidence < 0.6 < alone.confidence
