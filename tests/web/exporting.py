"""Exports, asked for as the screen asks."""

import io

import openpyxl
from django.urls import reverse

from archive.exports.errands import EXPORTS
from archive.jobs import errands
from archive.models import Errand


def fetch(client, batch, format, **options):
    response = client.post(reverse("batch-export", args=[batch.pk]), {"format": format, **options})
    if not response.streaming:
        errands.run_waiting(EXPORTS)
        response = client.get(reverse("export-file", args=[Errand.objects.latest("pk").pk]))
    return response.getvalue()


def sheets_of(content):
    book = openpyxl.load_workbook(io.BytesIO(content))
    return {sheet.title: list(sheet.values) for sheet in book}
