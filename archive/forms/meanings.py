"""What the designer calls a template's event, and a field's person and fact."""

from typing import get_args

from django.utils.translation import gettext_lazy as _

from archive.forms.tags import PERSONS
from recognition.record_templates import Event, Fact, Whose

_NAMES = PERSONS | {
    "subject": _("The record’s own person"),
    "godparent": _("Godparent"),
    "birth": _("Birth"),
    "baptism": _("Baptism"),
    "marriage": _("Marriage"),
    "death": _("Death"),
    "burial": _("Burial"),
    "census": _("Census entry"),
    "residence": _("Residence"),
    "name": _("Name"),
    "sex": _("Sex"),
    "age": _("Age"),
    "months": _("Age in months"),
    "occupation": _("Occupation"),
    "relationship": _("Relationship to the head"),
    "household": _("Household’s number"),
    "event": _("The record’s own event"),
    "other": _("Only quoted"),
}
MEANINGS = {
    key: {value: _NAMES[value] for value in get_args(values)}
    for key, values in {"events": Event, "whose": Whose, "facts": Fact}.items()
}
