"""Pages with known contents for any template, made through the real services."""

from archive.catalogue.collections import create_collection
from archive.models import Collection, Page
from archive.processing.storing import store_records
from recognition.results import Box, FieldReading, Layout, PageReading, PageResult, Record
from recognition.template_files import load_template


def batch_for(preset, founder):
    collection = Collection(title=preset)
    create_collection(collection, load_template(preset), founder)
    return collection.batches.create(template=collection.templates.get(), title=preset)


def read(page, *rows):
    """Each row gives what the machine read, by field id. The other fields are blank."""
    version = page.batch.template.versions.latest("pk")
    template, records = version.definition, []
    for number, row in enumerate(rows):
        fields = {}
        for column, field in enumerate(template.enabled_fields):
            text, top = row.get(field.id, ""), 100 + 30 * number
            box = Box(80 * column, 10 if field.id in template.heading_ids else top, 80, 30)
            fields[field.id] = FieldReading(text, text.strip('"'), 0.8, box, ditto=text == '"')
        records.append(Record(fields, Box(0, top, 1600, 30)))
    store_records(page, version, PageResult(Layout(1600, 400), PageReading("test", ()), records))
    return Page.objects.get(pk=page.pk)
