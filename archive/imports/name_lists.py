"""An uploaded list of names or places, read in a worker."""

from django.utils.text import Truncator

from archive.catalogue.name_lists import add_list
from archive.jobs import claims
from archive.models import Errand
from recognition.formats.name_lists import read_name_list


def import_list(errand: Errand) -> None:
    kind, name = errand.options["kind"], errand.options["name"]
    with errand.source.open("rb") as file:
        read = read_name_list(file, kind)
    with claims.finishing(errand):
        add_list(errand.collection, kind, name, read.counts)
        errand.result = {
            "names": len(read.counts),
            "passed_over": len(read.passed_over),
            "which": Truncator(" · ".join(read.passed_over[:50])).chars(200),
        }
        errand.save(update_fields=["result"])
