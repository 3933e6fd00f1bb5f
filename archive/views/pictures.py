from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpResponse
from django.views.decorators.cache import cache_control

from archive.forms.review import BoxForm
from archive.intake.pictures import crop
from archive.models import Page, Role
from archive.views.access import Request, requires
from archive.views.parsing import cleaned
from recognition.results import Box

kept_by_the_browser = cache_control(private=True, max_age=3600)


@requires(Role.VOLUNTEER, Page)
@kept_by_the_browser
def scan(request: Request, page: Page) -> FileResponse:
    return _jpeg(page.image)


@requires(Role.ARBITRATOR, Page)
@kept_by_the_browser
def thumbnail(request: Request, page: Page) -> FileResponse:
    return _jpeg(page.thumbnail)


@requires(Role.VOLUNTEER, Page)
@kept_by_the_browser
def part(request: Request, page: Page) -> HttpResponse:
    box = Box(**cleaned(BoxForm(request.GET, page)))
    return HttpResponse(crop(page, box), content_type="image/jpeg")


def _jpeg(file: FieldFile) -> FileResponse:
    if not file:
        raise Http404
    return FileResponse(file.storage.open(str(file.name)), content_type="image/jpeg")
