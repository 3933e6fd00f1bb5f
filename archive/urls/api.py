from django.contrib.auth.decorators import login_not_required
from django.urls import path

from archive.api.root import api

_patterns, *_names = api.urls
for _pattern in _patterns:  # it takes tokens, and no sessions
    login_not_required(_pattern.callback)

urlpatterns = [path("api/v1/", (_patterns, *_names))]
