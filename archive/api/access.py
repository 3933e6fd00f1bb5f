"""A token acts as the person who made it, under the rules of the web pages."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from archive.accounts import tokens
from archive.api.schemas import Problem
from archive.models import User

PROBLEMS = {frozenset({400, 401, 403, 404, 422}): Problem}


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.user_for(token):
            request.user = user
        return user
