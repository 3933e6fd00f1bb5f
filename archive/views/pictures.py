from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpResponse
from django.views.decorators.cache import cache_control

from archive.intake.pictures import crop
from archive.models import Page, Role, Task
from archive.review.framing import frame
from archive.views.access import Request, requires

kept_by_the_browser = cache_control(private=True, max_age=3600)


@requires(Role.VOLUNTEER, Page)
@kept_by_the_browser
def scan(request: Request, page: Page) -> FileResponse:
    return _jpeg(page.image)


@requires(Role.ARBITRATOR, Page)
@kept_by_the_browser
def thumbnail(request: Request, page: Page) -> FileResponse:
    return _jpeg(page.thumbnail)


@requires(Role.VOLUNTEER, Task)
@kept_by_the_browser
def task_crop(request: Request, task: Task) -> HttpResponse:
    jpeg = crop(task.field.record.page, frame(task.field).picture)
    return HttpResponse(jpeg, content_type="image/jpeg")


def _jpeg(file: FieldFile) -> FileResponse:
    if not file:
        raise Http404
    return FileResponse(file.storage.open(str(file.name)), content_type="image/jpeg")
