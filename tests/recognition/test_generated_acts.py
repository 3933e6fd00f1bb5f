import random
from itertools import islice

import pytest
from rapidfuzz.distance import Levenshtein

from recognition.tagging.tags import Example, Tag
from recognition.training.tagging.acts import LABELS, SHARES, generated, written
from recognition.training.tagging.channel import Channel, count_confusions, shipped_channel
from recognition.training.tagging.clerk import Clerk
from recognition.training.tagging.grammar import parse


def write(formulas):
    return Clerk(parse(formulas), {}, random.Random(0)).write("text")


@pytest.mark.parametrize("formulas", SHARES)
def test_formulas_give_only_known_labels_and_none_of_their_notation(formulas):
    rng = random.Random(0)
    for text in (written(formulas, rng) for _ in range(150)):
        assert {(tag.category, tag.person) for tag in text.tags} <= set(LABELS)
        assert not set("".join(text.words)) & set("${}[]<>|/@")


def test_words_agree_with_their_person_and_take_their_tag():
    text = write(
        "text = <@bride {fils/fille} d'<place Augan>,> $son@groom\nson = <state veu{f/ve}>"
    )
    assert text.words == ["fille", "d'Augan,", "veuf"]
    assert text.tags == [Tag(), Tag("place", "bride"), Tag("state", "groom")]


def test_a_child_has_its_fathers_surname():
    text = write("text = $own_surname@child $own_surname@father\nnew_surname = $year_figures")
    assert text.words[0] == text.words[1]


def test_an_unclosed_bracket_is_refused():
    with pytest.raises(ValueError, match="belongs"):
        parse("text = {a|[b}")


def test_one_seed_gives_the_same_acts():
    assert list(islice(generated(3), 5)) == list(islice(generated(3), 5))


@pytest.mark.parametrize("rate", [0.1, 0.35])
def test_the_channel_errs_about_as_often_as_asked(rate):
    words = ["le", "parrain", "a", "été", "Pierre", "Morvan", "laboureur"] * 100
    read = shipped_channel().misread(Example(words, [Tag()] * len(words)), rate, random.Random(0))
    found = Levenshtein.normalized_distance(" ".join(words), " ".join(read.words))
    assert found == pytest.approx(rate, rel=0.25)


def test_a_name_that_swallows_its_neighbour_keeps_its_tag():
    channel = Channel(count_confusions([("de Luc", "deLuc")] * 50))
    text = Example(["de", "Luc"], [Tag(), Tag("name", "father")])
    assert channel.misread(text, 100, random.Random(0)) == Example(["deLuc"], text.tags[1:])
