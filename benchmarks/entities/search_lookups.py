"""Each true row's surname is typed. It is found if that row's own record is in the first ten.

A row that the machine missed counts as not found, and so does an eleventh bearer of a surname.
"""

from collections.abc import Iterator

from django.core.files import File
from rapidfuzz.distance import Levenshtein

from archive.catalogue.collections import create_collection
from archive.intake.receiving import receive
from archive.models import Batch, Collection, Job, Stage, User, Value
from archive.review.values import rows_of
from archive.search.criteria import Query
from archive.search.finding import search
from archive.search.indexing import catch_up
from archive.search.visibility import Viewer
from benchmarks.bench import LYON_TEMPLATE, Bench
from benchmarks.review.project import STAGES
from recognition.formats.index_csv import Index, read_index
from recognition.scans import Scan
from recognition.scoring.alignment import align
from recognition.template_files import load_template
from recognition.text import fold

TOP = 10
Row = tuple[int | None, dict[str, str]]  # a record's id, and its texts


def shares_found(bench: Bench, split: str) -> tuple[float, float]:
    """Per cent: by the service, and by equality of folded text."""
    user, template = User.objects.create_user("benchmark"), load_template(LYON_TEMPLATE)
    create_collection(collection := Collection(title="Lyon"), template, user)
    batch = _read(collection, bench.scans("lyon", split))
    people = list(_people(batch, read_index(bench.truth("lyon", f"{split}.csv"), template)))
    read = Value.objects.filter(field__key="surname").order_by("field__record_id")
    surnames = [(pk, fold(text)) for pk, text in read.values_list("field__record", "standard")]
    found = exact = 0
    for record, surname in people:
        matches = search(Viewer(user), Query(surname)).matches
        found += record in [match.record for match in matches[:TOP]]
        exact += record in [pk for pk, text in surnames if text == fold(surname)][:TOP]
    return 100 * found / len(people), 100 * exact / len(people)


def _read(collection: Collection, scans: list[Scan]) -> Batch:
    batch = collection.batches.create(template=collection.templates.get(), title="-")
    for scan in scans:
        with scan.path.open("rb") as content:
            receive(batch, scan.path.name, File(content))
    while job := Job.objects.filter(state=Job.State.WAITING).first():
        STAGES[Stage(job.stage)](job.pk)
    catch_up()
    return batch


def _people(batch: Batch, truth: Index) -> Iterator[tuple[int | None, str]]:
    """Each true row's record, if it has one, and its true surname."""
    for page in batch.pages.all():
        read: list[Row] = [
            (row.record.pk, {key: value.standard for key, value in row.values.items()})
            for row in rows_of(page)
        ]
        true: list[Row] = [(None, row.values) for row in truth[page.name]]
        for record, row in align(read, true, _distance):
            if row:
                yield record[0] if record else None, row[1]["surname"]


def _distance(*rows: Row | None) -> int:
    keys = ("surname", "given_names", "date")
    texts = (fold(" ".join(row[1][key] for key in keys)) if row else "" for row in rows)
    return Levenshtein.distance(*texts)
