import msgspec
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import cache_control

from archive.keying.practice import exercises, page_picture
from archive.models import Collection, Role
from archive.views.access import Request, requires
from archive.views.queue import screen


@requires(Role.VOLUNTEER, Collection)
def practice(request: Request, collection: Collection) -> HttpResponse:
    """Posting ends it, whether it was finished or skipped."""
    if request.method == "POST":
        request.membership.practised = True
        request.membership.save(update_fields=["practised"])
        return redirect("queue", collection.pk)
    return screen(request, collection, practice=msgspec.json.encode(exercises(collection)).decode())


@requires(Role.VOLUNTEER, Collection)
@cache_control(private=True, max_age=86_400)
def page(request: Request, collection: Collection) -> HttpResponse:
    return HttpResponse(page_picture(), content_type="image/jpeg")
