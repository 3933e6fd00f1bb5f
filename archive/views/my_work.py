from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.accounts.memberships import set_credited
from archive.catalogue import contributions, correspondence
from archive.forms.accounts import CreditForm
from archive.models import Collection, Role
from archive.review.framing import frame
from archive.views.access import Request, requires
from archive.views.parsing import cleaned

NOTES_A_SCREEN = 10


@requires(Role.VOLUNTEER, Collection)
def my_work(request: Request, collection: Collection) -> HttpResponse:
    member = request.membership
    notes = Paginator(correspondence.written_by(member), NOTES_A_SCREEN)
    screen = notes.get_page(request.GET.get("screen"))
    context = {
        "collection": collection,
        "keyed": contributions.keyed(member),
        "accuracy": contributions.accuracy(member),
        "misses": [(m, frame(m.answer.field)) for m in contributions.recent_misses(member)],
        "notes": screen,
        "form": CreditForm(initial={"credited": member.credited}),
    }
    response = render(request, "people/my_work.html", context)
    correspondence.mark_replies_seen(screen)
    return response


@require_POST
@requires(Role.VOLUNTEER, Collection)
def credit(request: Request, collection: Collection) -> HttpResponse:
    set_credited(request.membership, cleaned(CreditForm(request.POST))["credited"])
    messages.success(request, _("Saved."))
    return redirect("my-work", collection.pk)
