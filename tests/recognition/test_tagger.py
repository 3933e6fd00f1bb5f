import itertools
import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from recognition.errors import InputError
from recognition.model import load_model
from recognition.scoring.tags import macro_f1, tag_scores
from recognition.tagging import encoder as encoding
from recognition.tagging.crf import posterior
from recognition.tagging.spelling import spelling_codes
from recognition.tagging.tagger import load_tagger
from recognition.tagging.tags import UNKNOWN, Example, Tag
from recognition.training.tagging import recipe
from recognition.training.tagging.batches import Batcher
from recognition.training.tagging.teaching import teach_tagger
from recognition.training.tagging.trainer import Settings, new_network, shape_for, train_tagger

BAPTISM = """Le douze mars 1743 a été baptisée Anne fille de Pierre Kerbrat laboureur et de Jeanne
Morvan sa femme née hier parrain Yves Salaun et marraine Marie Quéré qui ne signent"""
ACTS = [
    (BAPTISM, {"Anne": "name child", "Kerbrat": "surname father", "Morvan": "surname mother",
               "mars": "date act", "hier": "date event", "Salaun": "surname godfather"}),
    ("""Le douse mars 1743 a ete baptiree Anue fille dePierre Kerbrat labourcur et de Jeamne Morvan
     sa feme nee hier parain Yves Salaun et maraine Marie Quere qui ne siguent""",
     {"Anue": "name child", "Kerbrat": "surname father", "Morvan": "surname mother"}),
    ("Thomas Pell of this parish and Ann Rudge spinster were married by banns June 4th 1788",
     {"Pell": "surname groom", "Rudge": "surname bride", "spinster": "state bride"}),
    ("""En la villa de Osuna a tres de mayo de 1801 se dio sepultura al cadáver de Rosa Prieto viuda
     de Juan Calvo""",
     {"Osuna": "place act", "Prieto": "surname deceased", "Calvo": "surname spouse"}),
    ("Die 5 Maii 1720 baptizatus est Petrus filius Joannis Huber et Annae Roth conjugum",
     {"Petrus": "name child", "Huber": "surname father", "Annae": "name mother"}),
    ("I have sent your letter to Captain Ashworth at Bristol, and he will write soon.",
     {"Ashworth": "surname other", "Bristol,": "place other", "letter": " "}),
]  # fmt: skip


@pytest.fixture(scope="module")
def shipped():
    return load_model().tagger


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


def arrays(count, seed=0):
    rng = np.random.default_rng(seed)
    texts = [rng.normal(size=(rng.integers(1, 12), 6)).astype(np.float32) for _ in range(count)]
    return [Example((), [Tag("geo" * bool(v[0] > v[1])) for v in own], own) for own in texts]


def licences():
    """A formula that no generated act has. Only the two surnames are known, as from an index."""
    surnames = ["Puig", "Serra", "Vidal", "Roca", "Soler", "Ferrer", "Mas", "Riera"]
    tags = [None, None, Tag(UNKNOWN, "bride"), None, Tag("surname", "groom"), None]
    pairs = itertools.permutations(surnames, 2)
    return [Example(["rebere", "de", a, "ab", b, "vuy"], tags) for a, b in pairs][::3]


@pytest.mark.parametrize(("text", "expected"), ACTS)
def test_the_shipped_tagger_knows_who_is_who(shipped, text, expected):
    tags = dict(zip(text.split(), shipped.tag([text.split()])[0], strict=True))
    assert {word: f"{tags[word].category} {tags[word].person}" for word in expected} == expected


def test_odd_texts_get_a_tag_for_each_word(shipped):
    texts = [[], [""], ["—", "漢字", "x" * 500, "🙂"], ["de"] * 3000]
    for words, tags in zip(texts, shipped.tag(texts), strict=True):
        assert len(tags) == len(words)
        assert all(0 < tag.confidence <= 1 for tag in tags)


def test_tagging_does_not_import_torch(monkeypatch):
    monkeypatch.setenv("KINSCRIBE_DEVICE", "cpu")
    code = "import sys, recognition.model as m; m.load_model().tagger.tag([['a']])"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"], check=True)


def test_a_misread_word_keeps_most_of_its_codes():
    right, misread, other = map(set, spelling_codes(["laboureur", "labourcur", "marraine"]))
    assert len(right & misread) > 3 * len(right & other)


def test_marginals_are_those_of_every_path_counted_out():
    rng = np.random.default_rng(0)
    scores, transitions, lengths = rng.normal(size=(4, 2, 3)), rng.normal(size=(3, 3)), [4, 2]
    scores[1, 0, 2] = -np.inf
    marginals, moves, log_total = np.zeros_like(scores), np.zeros((3, 3)), 0
    for text, length in enumerate(lengths):
        paths = np.array(list(itertools.product(range(3), repeat=length)))
        own = scores[range(length), text, paths].sum(1)
        odds = np.exp(own + transitions[paths[:, :-1], paths[:, 1:]].sum(1))
        log_total += np.log(odds.sum())
        for path, chance in zip(paths, odds / odds.sum(), strict=True):
            marginals[range(length), text, path] += chance
            np.add.at(moves, (path[:-1], path[1:]), chance)
    found = posterior(scores, transitions, np.array(lengths))
    assert np.allclose(found.marginals, marginals)
    assert np.allclose(found.moves, moves)
    assert found.log_total == pytest.approx(log_total)


def test_numpy_gives_what_the_network_gives_in_a_padded_batch():
    texts = [Example(BAPTISM.split()[: len(e.tags)], e.tags, e.vectors) for e in arrays(5)]
    tagger = train_tagger(texts, Settings(steps=3))
    network = new_network(tagger.shape, Settings(), tagger).cpu().eval()
    batch = Batcher(tagger.shape)(texts)
    with torch.no_grad():
        scores = network(batch.codes, batch.vectors, torch.from_numpy(batch.lengths)).numpy()
        marginals = posterior(scores, network.transitions().numpy(), batch.lengths).marginals
    for n, text in enumerate(texts):
        own = tagger.marginals(text.words, text.vectors)
        assert np.allclose(own, marginals[: len(own), n], atol=1e-4)


def test_any_labels_are_learnt_from_arrays_and_kept(tmp_path):
    train_tagger(arrays(200), Settings(steps=40, words=200)).save(tmp_path)
    unseen = arrays(30, seed=1)
    found = list(map(load_tagger(tmp_path).tag_example, unseen))
    assert tag_scores([text.tags for text in unseen], found)["category"] > 85


def test_tags_that_do_not_match_their_words_are_refused():
    with pytest.raises(ValueError, match="one tag for each"):
        shape_for([Example(["a", "b"], [Tag()])], None)


def test_partly_known_tags_teach_a_new_formula_and_the_old_ones_stay(shipped, tmp_path):
    outcome = teach_tagger(shipped, licences(), tmp_path, effort=0.3)
    assert outcome.wrong_after < outcome.wrong_before
    texts = [["rebere", "de", "Oliva", "ab", "Pons", "vuy"], BAPTISM.split()]
    licence, baptism = load_tagger(tmp_path).tag(texts)
    assert (licence[2].person, licence[4].person) == ("bride", "groom")
    assert (baptism[7].category, baptism[7].person) == ("name", "child")


def test_with_nothing_known_the_tagger_stays_as_it_was(shipped, tmp_path):
    teach_tagger(shipped, [Example(["de"], [None]), Example([], [])], tmp_path)
    assert load_tagger(tmp_path).tag([BAPTISM.split()]) == shipped.tag([BAPTISM.split()])


def test_an_encoder_that_does_no_better_is_not_kept(shipped, tiny_encoder, tmp_path):
    words = BAPTISM.split()
    known = [Example(words, shipped.tag([words])[0])] * 10
    assert teach_tagger(shipped, known, tmp_path, encoder=tiny_encoder, effort=0.03).encoder == ""
    assert load_tagger(tmp_path).shape.vectors is None


def test_a_tagger_makes_its_encoders_features_itself(tiny_encoder, tmp_path):
    words = ["ab", "", "c"] * 300  # longer than the encoder can take at once
    [vectors] = encoding.cached_features(tiny_encoder, [words], tmp_path)
    assert vectors.shape == (900, 3, 16)
    assert np.abs(vectors).max((1, 2)).min() > 0
    example = Example(words, [Tag("a"), Tag(), Tag("c")] * 300, vectors)
    tagger = train_tagger([example], Settings(steps=1), encoder=tiny_encoder)
    assert tagger.tag([words]) == [tagger.tag_example(example)]


def test_cached_features_need_no_encoder(tiny_encoder, tmp_path, monkeypatch):
    first = encoding.cached_features(tiny_encoder, [["a"], ["b", "c"]], tmp_path)
    monkeypatch.setattr(encoding, "load_encoder", None)
    again = encoding.cached_features(tiny_encoder, [["a"], ["b", "c"]], tmp_path)
    assert all(map(np.array_equal, first, again))


def test_a_folder_that_is_no_encoder_is_named(tmp_path):
    with pytest.raises(InputError, match="could not be loaded"):
        encoding.Encoder(str(tmp_path))


def test_the_recipe_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "VALIDATION_TEXTS", 2)
    for steps in (1, 2, 2):
        recipe.train(tmp_path, steps, None)
    assert len((tmp_path / "curve.jsonl").read_text().splitlines()) == 2
    assert load_tagger(tmp_path).tag([["de"]])


def test_macro_f1_leaves_out_the_empty_label_and_the_unknown():
    pairs = [("a", "a"), ("a", ""), ("b", "b"), ("", ""), (UNKNOWN, "b")]
    assert macro_f1(pairs) == pytest.approx((200 / 3 + 100) / 2)
