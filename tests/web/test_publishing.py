import io

import pytest
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from archive.catalogue.record_templates import add_template
from archive.models import Batch, Collection, Role, Value
from archive.publishing import withdrawing
from archive.review import answers, rows
from archive.search.indexing import catch_up
from archive.search.spellings import spellings
from archive.views import public
from recognition.template_files import load_template

from .building import field_at, make_batch, member, read_page, unread_page
from .schemas import check_iiif
from .test_prose import END, START, read

DAY = "1905-01-01"


@pytest.fixture
def batch(archivist):
    spellings.forget()
    return make_batch(archivist, published=True)


def url_of(page, row):
    return reverse("record", args=[page.records.all()[row - 1].uuid])


def hits(client, name, **more):
    catch_up()
    return client.get(reverse("search"), {"name": name} | more).context["hits"]


def titles(client, name, **more):
    return [hit.title for hit in hits(client, name, **more)]


def public_urls(page):
    return [
        url_of(page, 1),
        reverse("public-scan", args=[page.pk]),
        reverse("public-crop", args=[page.pk]) + "?x=0&y=0&w=9&h=9",
        reverse("public-manifest", args=[page.batch_id]),
        reverse("public-annotations", args=[page.pk]),
    ]


def statuses(client, page):
    return {client.get(url).status_code for url in public_urls(page)}


def test_a_collection_is_private_until_published(page, collection, archivist, client, signed_in):
    screen, front = (
        reverse("publish", args=[collection.pk]),
        f"/public/collections/{collection.pk}/",
    )
    assert not Collection().published
    signed_in(archivist).post(screen, {"embargo_years": 100})
    assert statuses(client, page) == {client.get(front).status_code} == {404}
    assert not titles(client, "Berger")

    signed_in(archivist).post(screen, {"published": "on", "embargo_years": 100})

    assert statuses(client, page) == {200}
    assert front in client.get("/").text
    assert "No error rate can be claimed" in client.get(front).text
    assert url_of(page, 3) in client.get(reverse("search"), {"name": "Verger"}).text


@pytest.mark.parametrize(
    "years_ago, embargo, said",
    [(101, 100, None), (100, 100, "until 1 January"), (None, 1, "not given"), (None, 0, None)],
)
def test_the_embargo_goes_by_the_declared_last_year(
    years_ago, embargo, said, page, archivist, client, signed_in
):
    year = years_ago and timezone.now().year - years_ago
    Batch.objects.update(first_year=year and 1800, last_year=year)
    Collection.objects.update(embargo_years=embargo)

    assert statuses(client, page) == {404 if said else 200}
    assert bool(titles(client, "Berger")) == (not said)
    screen = signed_in(archivist).get(reverse("publish", args=[page.collection.pk]))
    assert (said or ">Public<") in screen.text
    assert titles(signed_in(archivist), "Berger")


def test_a_record_is_labelled_and_cited(batch, archivist, client, settings):
    page = read_page(batch, [("Abel", "Marie", DAY)], accepted=["surname"])
    answers.edit_field(field_at(page, 1, "date"), "2 mai 1905", archivist, None)

    response = client.get(url_of(page, 1))

    shown = response.context["shown"]
    assert [(entry.text, entry.standing[1]) for entry in shown.entries] == [
        ("Abel", "Accepted unseen"),
        ("Marie", "Not checked"),
        ("1905-05-02", "Checked"),
    ]
    assert "As written: 2 mai 1905" in response.text
    assert shown.citation.startswith("Marie Abel. Town archive, 2 E 14, 1903–1912, Table")
    assert settings.PUBLIC_URL + url_of(page, 1) in shown.citation
    assert "no-store" in response["Cache-Control"]


def test_a_signed_in_volunteer_stays_blind(page, volunteer, archivist, signed_in):
    answers.edit_field(field_at(page, 3, "surname"), "Berger", archivist, None)
    text = signed_in(volunteer).get(url_of(page, 3)).text
    assert "Berger" in text
    assert "Anne" not in text
    assert not titles(signed_in(volunteer), "Anne")


def test_a_removed_record_says_only_that(page, archivist, client):
    url = url_of(page, 3)
    assert titles(client, "Berger")
    rows.set_removed(page.records.last(), True, archivist)
    response = client.get(url)
    assert (response.status_code, "was removed" in response.text) == (410, True)
    assert "Berger" not in response.text
    assert not client.get(reverse("search"), {"name": "Berger"}).context["hits"]


def test_a_record_is_withdrawn_and_restored(page, collection, archivist, client, signed_in):
    own, withdraw = signed_in(archivist), reverse("withdraw-record", args=[collection.pk])
    scan = reverse("public-scan", args=[page.pk])
    before = client.get(scan)
    assert "no record of this" in own.post(withdraw, {"record": "Abel"}).text

    assert "Restore" in own.post(withdraw, {"record": url_of(page, 1)}, follow=True).text

    assert "was withdrawn" in client.get(url_of(page, 1)).text
    assert not titles(client, "Abel")  # nor the ditto below it
    assert "Abel" not in client.get(url_of(page, 2)).text
    assert titles(client, "Jean") == ["Jean Louis"]
    assert len(titles(own, "Abel")) == 2
    after = client.get(scan, headers={"If-None-Match": before["ETag"]})
    image = Image.open(io.BytesIO(after.content))
    assert [image.getpixel(at) < 200 for at in [(500, 70), (20, 70), (500, 120)]] == [1, 1, 0]

    own.post(reverse("publish-record", args=[page.records.first().pk]))
    assert len(titles(client, "Abel")) == 2


def test_a_page_is_withdrawn_and_restored(page, batch, archivist, client, signed_in):
    own, below = signed_in(archivist), read_page(batch, [('"', "Paul", DAY)], name="p2")
    withdraw = reverse("withdraw-page", args=[batch.collection_id])
    assert "no such page" in own.post(withdraw, {"batch": batch.pk, "page": "p9"}).text

    own.post(withdraw, {"batch": batch.pk, "page": "p1"})

    assert [client.get(url).status_code for url in public_urls(page)] == [410, 404, 404, 200, 404]
    assert not titles(client, "Berger")
    assert "Berger" not in client.get(url_of(below, 1)).text
    own.post(reverse("publish-page", args=[page.pk]))
    assert len(titles(client, "Berger")) == 2


@pytest.fixture
def halves(batch, archivist):
    batch.template = add_template(batch.collection, load_template("fr-act"), archivist)
    named = {"p1": START, "p2": END}.items()
    first, second = (read(unread_page(batch, name, (1400, 800)), lines) for name, lines in named)
    for page, row in [(first, 2), (second, 1)]:
        answers.edit_field(field_at(page, row, "witnesses"), "Yves Hamon", archivist, None)
    return first, second


def test_an_act_that_runs_over_the_page_is_one_hit_and_one_page(halves, client):
    first, second = halves

    assert len(hits(client, "Hamon")) == 1

    (hit,) = hits(client, "Jeanne Perrin")
    assert hit.record.page == second
    assert "Pierre Morel" in [each.text for each in hit.details]
    response = client.get(url_of(second, 1), follow=True)
    assert response.redirect_chain == [(url_of(first, 2), 302)]
    assert [part.page for part in response.context["shown"].parts] == [first, second]


@pytest.mark.parametrize("whole_page", [False, True])
def test_an_act_is_withdrawn_with_its_other_half(whole_page, halves, client):
    if whole_page:
        withdrawing.set_page(halves[1], True)
    else:
        withdrawing.set_record(halves[0].records.last(), True)
    assert not hits(client, "Hamon")


def test_an_archivist_withdraws_only_their_own(page, signed_in):
    other = member(page.collection, Role.VOLUNTEER, "other")
    theirs = make_batch(other).collection
    post = signed_in(other).post
    post(reverse("withdraw-record", args=[theirs.pk]), {"record": url_of(page, 1)})
    post(reverse("withdraw-page", args=[theirs.pk]), {"batch": page.batch_id, "page": "p1"})
    assert not (withdrawing.records(page.collection) or withdrawing.pages(page.collection))


def test_pictures_and_manifests_are_shared_with_other_sites_but_not_for_long(page, client):
    for url in public_urls(page)[1:]:
        response = client.get(url)
        assert response["Access-Control-Allow-Origin"] == "*"
        assert "max-age=300" in response["Cache-Control"]


def test_a_picture_that_has_not_changed_is_not_sent_again(page, client):
    url = reverse("public-scan", args=[page.pk])
    assert client.get(url, headers={"If-None-Match": client.get(url)["ETag"]}).status_code == 304


def test_the_manifest_leads_to_scans_and_records(page, batch, client, volunteer, signed_in):
    withdrawing.set_page(read_page(batch, name="p2"), True)
    withdrawing.set_record(page.records.first(), True)

    manifest = client.get(reverse("public-manifest", args=[batch.pk])).json()

    (canvas,) = manifest["items"]
    assert client.get(canvas["items"][0]["items"][0]["body"]["id"]).status_code == 200
    records = client.get(url := canvas["annotations"][0]["id"])
    assert ["Berger" in records.text, "Abel" in records.text] == [True, False]
    assert "Berger" not in signed_in(volunteer).get(url).text
    assert "Cookie" in records["Vary"]
    check_iiif(manifest)


def test_a_suggestion_enters_the_queue_and_changes_nothing(batch, client):
    page = read_page(batch, [("Abel", "Marie", DAY)], accepted=["surname"])
    field = field_at(page, 1, "surname")
    assert not field.tasks.filter(state="open")

    sent = client.post(url_of(page, 1), {"field": field.pk, "text": "<b>Abol"}, follow=True)

    assert "Thank you" in sent.text
    assert "Abol" not in sent.text
    assert field.tasks.filter(state="open")
    assert Value.objects.get(field=field).written == "Abel"


def test_a_suggestion_is_limited_and_keeps_what_was_typed(page, client):
    def send(row=1, text="<i>Abol"):
        asked = {"field": field_at(page, row, "surname").pk, "text": text}
        return client.post(url_of(page, 1), asked)

    assert "valid choice" in send(row=3).text
    assert "at most 200" in send(text="a" * 201).text
    for _ in range(public.SUGGESTIONS.most):
        send()
    refused = send().text
    assert "quarter of an hour" in refused
    assert "&lt;i&gt;Abol" in refused


def test_pages_take_a_bounded_number_of_queries(batch, client, django_assert_max_num_queries):
    page = read_page(batch, [("Abel", "Marie", DAY)] * 25)
    catch_up()
    for url in ["/", url_of(page, 9), "/search/?name=Marie+Abel&first=1900"]:
        with django_assert_max_num_queries(35):
            assert client.get(url).status_code == 200
