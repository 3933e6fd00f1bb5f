from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.urls import path

from archive.api.root import api

_urls: Any = api.urls
for _pattern in _urls[0]:  # it takes tokens, and no sessions
    login_not_required(_pattern.callback)

urlpatterns = [path("api/v1/", _urls)]
