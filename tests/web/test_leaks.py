"""Every URL is walked by strangers. What is hidden is named Zyxwerg, and is written on red."""

import io
import re
from itertools import product

import numpy as np
import pytest
from django.test import Client
from django.urls import URLResolver
from PIL import Image, ImageDraw

from archive.intake.pictures import write_pictures
from archive.keying.tokens import token_of
from archive.models import Field, Line, Note, Page, Record, Role, Task
from archive.publishing import withdrawing
from archive.review import answers
from archive.search.indexing import catch_up
from archive.search.spellings import spellings
from archive.urls import urlpatterns

from .building import key, make_batch, member
from .searching import read_census

SECRET = "Zyxwerg"
ASKED = {"name": "Zyxwerk", "word": "Zyxwerk", "text": "Zyx", "field": "surname"}
WHOLE_PAGE = {"x": 0, "y": 0, "w": 1000, "h": 300}
ROWS = [(SECRET, "Son", SECRET), ("Abel", "Son", "Ohio"), (SECRET, "Son", ""), ("Zola", "Son", "")]


def redden(page, boxes):
    image = Image.new("RGB", (page.width, page.height), "white")
    for box in boxes:
        ImageDraw.Draw(image).rectangle((box.x, box.y, box.right, box.bottom), "red")
    write_pictures(page, image)
    page.save()


def secrets_on(page):
    return page.records.filter(fields__value__written=SECRET).distinct()


@pytest.fixture
def hidden(archivist):
    """An embargoed batch, a withdrawn page and withdrawn records, each half keyed."""
    spellings.forget()
    old = make_batch(archivist, published=True, open_sign_up=True)
    recent = old.collection.batches.create(title=SECRET, place=SECRET, template=old.template)
    pages = [
        read_census(old, ROWS, "mixed"),
        read_census(old, ROWS, f"{SECRET}-withdrawn"),
        read_census(recent, ROWS, f"{SECRET}-recent"),
    ]
    other = member(old.collection, Role.VOLUNTEER, "other")
    for page in pages:
        redden(page, [record.box for record in secrets_on(page)])
        for field in secrets_on(page).first().fields.exclude(key="state"):
            key(field, field.value.written, other)
    for record in secrets_on(pages[0]):
        withdrawing.set_record(record, True)
    withdrawing.set_page(pages[1], True)
    catch_up()
    return old.collection


def routes(patterns, prefix="/"):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def urls(collection):
    """Each route with everything in the collection that it could name."""
    tasks = Task.objects.filter(field__key="surname", field__value__written=SECRET)
    records = Record.objects.filter(fields__value__written=SECRET).distinct()
    named = {
        "collections": [collection],
        "batches": collection.batches.all(),
        "pages": Page.objects.all(),
        "records": records,
        "fields": Field.objects.filter(key="surname", record__in=records)[::2],
        "lines": Line.objects.all(),
        "notes": Note.objects.all(),
    }
    keys = {kind: [each.pk for each in rows] for kind, rows in named.items()}
    keys |= {"token": [token_of(task.pk) for task in tasks]}
    keys |= {"uuid": list(Record.objects.values_list("uuid", flat=True))}
    for route in routes(urlpatterns):
        slots = re.findall(r"([\w-]*)/<(?:(\w+):)?\w+>", route)
        for chosen in product(*(keys.get(form, keys.get(kind, [1])) for kind, form in slots)):
            yield re.sub("<.*?>", "{}", route).format(*chosen)


def leaks(response):
    body = response.getvalue()
    if response.get("Content-Type", "").startswith("image/jpeg"):
        red, green, _ = np.asarray(Image.open(io.BytesIO(body)).convert("RGB"), int).T
        return (red - green > 100).any()
    return SECRET.lower().encode() in body.lower()


def leaking(client, collection):
    found = set()
    for url in urls(collection):
        response = client.get(url, ASKED | WHOLE_PAGE)
        if response.status_code == 405 and "sign-out" not in url:
            response = client.post(url, {"unit": "page"})
        if leaks(response):
            found.add(url)
    return found


def test_nothing_hidden_reaches_the_public(hidden):
    assert not leaking(Client(), hidden)


def test_nothing_hidden_reaches_a_volunteer_who_signed_up(hidden, signed_in):
    stranger = member(hidden, Role.VOLUNTEER, "stranger")
    stranger.memberships.update(practised=True)
    client = signed_in(stranger)
    # While they count as invited they take tasks and answer some, and the walk does find things.
    for task in Task.objects.filter(state="open", field__key="birthplace"):
        answers.answer_task(task, task.field.value.written, stranger)
    catch_up()
    assert {"/search/", f"/pages/{Page.objects.last().pk}/crop.jpg"} <= leaking(client, hidden)

    stranger.memberships.update(self_registered=True)

    assert not leaking(client, hidden)
