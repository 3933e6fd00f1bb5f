from typing import Any

from django import forms
from django.forms.boundfield import BoundWidget
from django.utils.translation import gettext_lazy as _

from archive.models import Collection, Mode

MEANINGS = {
    Mode.BLIND: _(
        "A volunteer keys each doubted field without seeing the machine’s text,"
        " and a second person is asked only if the two differ."
    ),
    Mode.CONFIRM: _(
        "A volunteer sees the machine’s text and confirms or corrects it, which is quicker"
        " but lets more errors through."
    ),
    Mode.SOLO: _("One answer settles a doubted field, which is then marked as single-keyed."),
    Mode.CLASSIC: _(
        "Two people key every field and an arbitrator settles their differences:"
        " nothing is accepted unseen."
    ),
}


class PercentField(forms.FloatField):
    """Typed in per cent, and cleaned to a share."""

    def clean(self, value: Any) -> float:
        return round(float(super().clean(value)) / 100, 6)


class TargetForm(forms.Form):
    target_error = PercentField(
        label=_("Target error (%)"),
        min_value=0.1,
        max_value=20,
        help_text=_("The share of wrong fields allowed among those accepted unseen: 0.1 to 20."),
    )


class ReviewSettingsForm(TargetForm):
    mode = forms.ChoiceField(label=_("Mode"), choices=Mode.choices, widget=forms.RadioSelect)
    audit_share = PercentField(
        label=_("Audit share (%)"),
        min_value=1,
        max_value=50,
        help_text=_("The share of finished fields keyed again to measure the error: 1 to 50."),
    )
    learns = forms.BooleanField(
        label=_("Teach the machine from the answers, as they come"), required=False
    )

    def __init__(self, data: Any, collection: Collection) -> None:
        initial = {name: getattr(collection, name) for name in self.base_fields}
        for name in ("target_error", "audit_share"):
            initial[name] = f"{100 * initial[name]:g}"
        super().__init__(data, initial=initial)

    def modes(self) -> list[tuple[BoundWidget, object]]:
        return [(radio, MEANINGS[radio.data["value"]]) for radio in self["mode"].subwidgets]
