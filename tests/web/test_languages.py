import io
import re
import shutil
from html.parser import HTMLParser

import polib
import pytest
from django.conf import settings
from django.test import Client
from django.urls import reverse
from django.utils import translation
from msgspec.structs import replace

import translating
from archive.jobs import errands
from archive.models import User
from recognition.formats.name_lists import read_name_list
from recognition.template_files import load_template

from .test_access import AREAS, urls_of

FRENCH = {"Accept-Language": "fr-CA,fr;q=0.9"}
CATALOGUES = {path.parts[-3]: path for path in translating.CATALOGUES}
# A field's number format may differ, since {n:,} groups digits in the English way.
MARKS = re.compile(r"%(?:\(\w+\))?[sdg%]|\{\w+|</?\w+>")
PROSE = re.compile(r"aria-.*|title|alt|placeholder|content|data-label")


@pytest.fixture(autouse=True)
def back_to_english():
    """A request leaves its language active in its thread."""
    yield
    translation.deactivate()


def words(entries):
    return {(e.msgctxt, e.msgid, e.msgid_plural): (e.msgstr, e.msgstr_plural) for e in entries}


def test_each_language_has_a_catalogue():
    assert {*CATALOGUES, "en"} == set(dict(settings.LANGUAGES))


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs gettext")
def test_every_marked_string_is_translated():
    marked = words(translating.marked()).keys()
    for path in CATALOGUES.values():
        translated = words(polib.pofile(path).translated_entries()).keys()
        assert not marked ^ translated, "run `make translations`"


@pytest.mark.parametrize("code", CATALOGUES)
def test_the_compiled_catalogue_is_current(code):
    compiled = polib.mofile(str(CATALOGUES[code].with_suffix(".mo")))
    assert words(compiled) == words(polib.pofile(CATALOGUES[code]).translated_entries())


@pytest.mark.parametrize("code", CATALOGUES)
def test_translations_keep_their_placeholders_and_markup(code):
    for entry in polib.pofile(CATALOGUES[code]).translated_entries():
        source = entry.msgid_plural or entry.msgid
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert sorted(MARKS.findall(text)) == sorted(MARKS.findall(source)), source
            # Templates trust a translation, and put many inside attributes.
            assert "'" not in text and text.count('"') <= source.count('"'), source


def test_a_stranger_gets_the_browsers_language_until_they_choose(client, archivist):
    url = reverse("sign-in")
    assert "machine-made" not in client.get(url).text
    french = client.get(url, headers=FRENCH).text
    assert "Se connecter" in french
    assert "Traduction automatique" in french
    client.get(url + re.search(r'href="([^"]*)" lang="es"', french)[1])
    assert "Iniciar sesión" in client.get(url, headers=FRENCH).text
    assert "Iniciar sesión" in client.get(url, {"language": "xx"}).text


def test_the_api_stays_english(client, db):
    assert client.get("/api/v1/search", headers=FRENCH)["Content-Language"] == "en"


def test_an_export_is_the_same_in_every_language(page, archivist, signed_in):
    client, url = signed_in(archivist), f"/batches/{page.batch_id}/index.csv"
    assert client.get(url, headers=FRENCH).getvalue() == client.get(url).getvalue()


def test_a_presets_label_is_translated_until_it_is_changed():
    surname = load_template("fr-tables-decennales").field("surname")
    with translation.override("es"):
        assert surname.shown_label == "Apellidos"
        assert replace(surname, label="Archive").shown_label == "Archive"


def test_a_worker_refuses_in_the_language_of_whoever_asked(collection):
    with translation.override("fr"):
        errand = errands.start(kind="list", collection=collection)
    errands.run_waiting({"list": lambda _errand: read_name_list(io.BytesIO(), "surname")})
    errand.refresh_from_db()
    assert errand.reason == "il ne contient aucun nom"
    assert translation.get_language() == "en"


class MachineValues(HTMLParser):
    """The numbers in a page's attributes, but for those that people read."""

    def __init__(self, text):
        super().__init__()
        self.numbers = set()
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        for name, value in attrs:
            if not PROSE.fullmatch(name):
                self.numbers |= {(tag, name, n) for n in re.findall(r"\d+[,\s]\d+", value or "")}


@pytest.mark.parametrize("area", sorted(AREAS.keys() - {"api"}))
def test_no_page_gives_scripts_a_localised_number(area, page, archivist, volunteer):
    User.objects.filter(pk=archivist.pk).update(is_operator=True)
    client = Client()
    client.force_login(archivist)
    for name, url in urls_of(AREAS[area], page, archivist, volunteer).items():
        english = client.get(url)
        if english.get("Content-Type", "").startswith("text/html"):
            french = client.get(url, headers=FRENCH)
            assert french.status_code == english.status_code, name
            assert MachineValues(french.text).numbers <= MachineValues(english.text).numbers, name
