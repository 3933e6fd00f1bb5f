from django import forms
from django.utils.translation import gettext_lazy as _

from recognition.results import TaggedWord

CATEGORIES = {
    "name": _("Given name"),
    "surname": _("Surname"),
    "place": _("Place"),
    "date": _("Date"),
    "occupation": _("Occupation"),
    "state": _("Marital state"),
    "age": _("Age"),
    "event": _("Event"),
    "organisation": _("Organisation"),
}
PERSONS = {
    "child": _("Child"),
    "deceased": _("Deceased"),
    "groom": _("Groom"),
    "bride": _("Bride"),
    "father": _("Father"),
    "mother": _("Mother"),
    "groom_father": _("Groom’s father"),
    "groom_mother": _("Groom’s mother"),
    "bride_father": _("Bride’s father"),
    "bride_mother": _("Bride’s mother"),
    "spouse": _("Spouse"),
    "godfather": _("Godfather"),
    "godmother": _("Godmother"),
    "witness": _("Witness"),
    "officiant": _("Officiant"),
    "other": _("Someone else"),
    "act": _("The act"),
    "event": _("The event"),
}
TAG_NAMES = {"categories": CATEGORIES, "persons": PERSONS}


def tag_title(word: TaggedWord) -> str:
    names = CATEGORIES.get(word.category), PERSONS.get(word.person)
    return " · ".join(str(name) for name in names if name)


class RetagForm(forms.Form):
    first = forms.IntegerField(min_value=0)
    last = forms.IntegerField(min_value=0)
    text = forms.CharField()
    category = forms.ChoiceField(choices=CATEGORIES, required=False)
    person = forms.ChoiceField(choices=PERSONS)
