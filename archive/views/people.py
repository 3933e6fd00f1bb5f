from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.accounts import invitations, memberships
from archive.forms.accounts import RoleForm
from archive.models import Collection, Invitation, Membership, Role
from archive.views.access import Request, requires
from archive.views.parsing import cleaned
from recognition.errors import InputError


@requires(Role.ARCHIVIST, Collection)
def people(request: Request, collection: Collection) -> HttpResponse:
    context = {
        "collection": collection,
        "members": collection.memberships.select_related("user").order_by("-role", "pk"),
        "invitations": invitations.usable().filter(collection=collection).order_by("-pk"),
        "roles": Role.choices,
    }
    return render(request, "collections/people.html", context)


@require_POST
@requires(Role.ARCHIVIST, Collection)
def invite(request: Request, collection: Collection) -> HttpResponse:
    invitations.invite(collection, cleaned(RoleForm(request.POST))["role"], request.user)
    return redirect("people", collection.pk)


@require_POST
@requires(Role.ARCHIVIST, Invitation)
def revoke(request: Request, invitation: Invitation) -> HttpResponse:
    invitation.delete()
    messages.success(request, _("That link no longer works."))
    return redirect("people", invitation.collection_id)


@require_POST
@requires(Role.ARCHIVIST, Membership)
def change_role(request: Request, member: Membership) -> HttpResponse:
    role = None if "remove" in request.POST else cleaned(RoleForm(request.POST))["role"]
    try:
        memberships.change_role(member, role)
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("Saved."))
        if member.user == request.user:
            return redirect("home")
    return redirect("people", member.collection_id)
