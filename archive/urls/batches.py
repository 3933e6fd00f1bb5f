from django.urls import path

from archive.views import batches

urlpatterns = [
    path("collections/<int:pk>/batches/new/", batches.create, name="new-batch"),
    path("batches/<int:pk>/", batches.detail, name="batch"),
    path("batches/<int:pk>/citation/", batches.edit, name="citation"),
    path("batches/<int:pk>/upload/", batches.upload, name="upload"),
    path("batches/<int:pk>/retry/", batches.retry_all, name="retry-all"),
    path("jobs/<int:pk>/retry/", batches.retry, name="retry"),
    path("jobs/<int:pk>/dismiss/", batches.dismiss, name="dismiss"),
]
