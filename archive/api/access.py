"""A token acts as the person who made it, under the rules of the web pages."""

from typing import TypeVar

from django.db.models import Model
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja.security import HttpBearer

from archive.accounts import tokens
from archive.api.schemas import Problem
from archive.models import Role, User
from archive.views.access import Request, permitted

Subject = TypeVar("Subject", bound=Model)
PROBLEMS = {frozenset({400, 401, 403, 404, 422}): Problem}


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.user_for(token):
            request.user = user
        return user


def reach(request: Request, role: Role, model: type[Subject], **lookup: object) -> Subject:
    subject = get_object_or_404(model, **lookup)
    permitted(request, role, subject)
    return subject
