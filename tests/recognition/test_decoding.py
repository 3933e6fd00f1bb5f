import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.entities.agreement import reconciled
from recognition.entities.decoders import decoder_for
from recognition.entities.guesses import Guess
from recognition.handwriting.alignment import log_fits
from recognition.handwriting.lattice import SYMBOLS, Lattice, Span
from recognition.handwriting.lexicon import Lexicon, Trust
from recognition.handwriting.search import Effort, search
from recognition.model import SHIPPED
from recognition.template_files import load_template
from recognition.vocabulary import Vocabulary

VOCABULARY = Vocabulary(SHIPPED)
TABLES, CENSUS = load_template("fr-tables-decennales"), load_template("us-census-1930")
LEXICON = Lexicon({"ab": 5, "abc": 2, "b": 1, "cab": 1}, Trust(weight=0.7, known=0.8, pull=3))
quick = settings(max_examples=25, derandomize=True, deadline=None)


def written(text, sureness=0.999):
    lattice = Lattice.of_text(text, [sureness] * len(text), 0, 100)
    return Span(lattice, 0, len(lattice.log_probs))


def torn(text, place, other):
    """Written so that one character could as well be another."""
    span = written(text)
    frame, alphabet = span.lattice.log_probs[2 * place + 1], span.lattice.alphabet
    frame[alphabet.index(text[place])], frame[alphabet.index(other)] = np.log([0.55, 0.45])
    return span


def read(template, field, spans):
    guesses = decoder_for(template.field(field), template, VOCABULARY).read(spans)
    return [guess.standard for guess in guesses]


def random_span(seed, frames):
    probs = np.random.default_rng(seed).dirichlet([0.6] * 5, frames).clip(0.01)
    probs /= probs.sum(1, keepdims=True)
    return Span(Lattice(np.log(probs), SYMBOLS[:5], 0, 100), 0, frames)


def by_brute_force(span):
    totals = {}
    for path in itertools.product(range(5), repeat=span.stop):
        text = "".join(SYMBOLS[symbol] for symbol, _ in itertools.groupby(path) if symbol)
        text = " ".join(text.split())
        totals[text] = totals.get(text, 0) + span.folded[np.arange(span.stop), path].prod()
    return totals


@quick
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(1, 4)), min_size=1, max_size=4))
def test_spans_searched_together_score_as_the_sum_of_their_paths(shapes):
    spans = [random_span(*shape) for shape in shapes]
    for span, found in zip(spans, search(spans, LEXICON, Effort(900, 1e-6, 3)), strict=True):
        chances = by_brute_force(span)
        scores = np.log(list(chances.values())) + LEXICON.score_texts(list(chances))
        assert [c.score for c in found] == pytest.approx(sorted(scores)[::-1][:3], abs=0.01)
        assert found[0].symbols == list(chances)[scores.argmax()]
        assert all(list(c.frames) == sorted(set(c.frames)) for c in found)


@quick
@given(st.integers(0, 999))
def test_a_spelling_fits_by_the_sum_of_its_paths(seed):
    span = random_span(seed, 4)
    span.lattice.log_probs[:, 1] = -np.inf
    chances = by_brute_force(span)
    texts = ["a", "aa", "cab"]
    assert log_fits(span.folded, texts) == pytest.approx(
        [math.log(chances[t]) for t in texts], abs=0.01
    )


@quick
@given(st.text("abé D.-7", max_size=12))
def test_a_lattice_keeps_its_text_and_place_when_packed(text):
    lattice = Lattice.unpack(written(text).lattice.pack())
    assert (lattice.best_path(), lattice.left, lattice.right) == (text, 0, 100)


@pytest.mark.parametrize(
    ("template", "field", "rare"),
    [
        (TABLES, "surname", "Martinq"),
        (TABLES, "given_names", "Pierette"),
        (CENSUS, "surname", "Johnsen"),
        (CENSUS, "surname", "Smiph"),
        (CENSUS, "given_names", "Margaretha"),
        (CENSUS, "birthplace", "Pine City"),
        (CENSUS, "occupation", "Fuller"),
    ],
)
def test_a_clearly_written_rare_word_is_kept(template, field, rare):
    assert read(template, field, [written(rare)]) == [rare]


def test_the_lexicon_settles_an_unclear_letter():
    assert read(CENSUS, "surname", [torn("Johuson", 3, "n")]) == ["Johnson"]
    assert read(CENSUS, "birthplace", [torn("Keutucky", 2, "n")]) == ["Kentucky"]


def test_the_plainly_written_places_say_which_country_a_doubtful_one_is_in():
    mexico = load_template("mx-census-1930")
    for plain, meant in [("Mendoza", "Salta"), ("Montevideo", "Salto")]:
        spans = [written(plain)] * 3 + [torn("Salto", 4, "a")]
        assert read(mexico, "birthplace", spans)[-1] == meant


def test_a_column_of_addresses_is_not_drawn_to_the_states():
    addresses = ["Lee Co Ia", "Knox Co Ills", "West Point", "Henry Co", "Pilot Grove", "Polk Co Ia"]
    assert read(CENSUS, "birthplace", [written(text, 0.3) for text in addresses]) == addresses


def test_an_unlisted_place_is_only_as_sure_as_its_letters():
    decoder = decoder_for(CENSUS.field("birthplace"), CENSUS, VOCABULARY)
    clear, blurred = decoder.read([written("Pilot Grove"), written("Keokuk Junction", 0.8)])
    assert blurred.confidence < 0.5 < clear.confidence


def test_a_capital_that_is_misread_down_the_page_is_mended():
    names = ["Magnin", "Maillard", "Maillet", "Maire", "Mallet", "Marchand", "Martin", "Mathieu"]
    spans = [written(name if n % 4 == 0 else f"He{name[1:]}", 0.95) for n, name in enumerate(names)]
    assert read(TABLES, "surname", spans) == names


def test_a_page_that_really_has_those_letters_is_left_alone():
    names = [
        "Hébert",
        "Heim",
        "Henriot",
        "Henry",
        "Héraud",
        "Herbin",
        "Héritier",
        "Hervé",
        "Imbert",
    ]
    assert read(TABLES, "surname", [written(name, 0.95) for name in names]) == names


def test_family_numbers_count_on():
    spans = [written("41"), written("42"), torn("48", 1, "3"), written("44")]
    assert read(CENSUS, "family", spans) == ["41", "42", "43", "44"]


def test_a_year_is_not_cut_down_to_a_commoner_number():
    assert read(CENSUS, "family", [written("1801", 0.97)]) == ["1801"]


def test_a_clerks_mark_is_left_out():
    assert read(CENSUS, "relationship", [written("Wife-H"), written("Head")]) == ["Wife", "Head"]


def test_a_daughter_settles_an_unclear_sex():
    sex = Guess.best_of([Guess("M", "M", 0.7), Guess("F", "F", 0.3)])
    record = {"relationship": Guess("Daughter", "Daughter", 1), "sex": sex}
    assert reconciled(record, CENSUS.agreements, VOCABULARY)["sex"].standard == "F"
