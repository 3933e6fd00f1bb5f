from django.urls import path

from archive.views import head_start

urlpatterns = [
    path("batches/<int:pk>/head-start/", head_start.head_start, name="head-start"),
    path("imports/<int:pk>/", head_start.one_import, name="import"),
]
