"""Deleting an account. Its row stays without a name, as review tells votes apart by author."""

import secrets

from axes.utils import reset
from django.db import transaction
from django.utils.translation import gettext as _

from archive.catalogue import team
from archive.models import User
from recognition.errors import InputError


@transaction.atomic
def delete_account(user: User) -> None:
    operators = User.objects.select_for_update().filter(is_operator=True)
    if user.is_operator and list(operators) == [user]:
        raise InputError(_("You are the only operator. Appoint another one first."))
    for member in user.memberships.select_related("collection").order_by("collection"):
        try:
            team.change_role(member, None)
        except InputError as error:
            raise InputError(f"“{member.collection}”: {error}") from error
    for own in (user.former_memberships, user.invitations, user.api_tokens, user.reset_links):
        own.all().delete()
    reset(username=user.username)
    nobody = User(pk=user.pk, username=f"anonymous-{secrets.token_hex(5)}", is_active=False)
    nobody.set_unusable_password()
    nobody.save(force_update=True)
