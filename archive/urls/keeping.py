from django.urls import path

from archive.views import bin

urlpatterns = [
    path("batches/<int:pk>/delete/", bin.delete_batch, name="delete-batch"),
    path("collections/<int:pk>/delete/", bin.delete_collection, name="delete-collection"),
    path("bin/", bin.contents, name="bin"),
    path("bin/<int:pk>/undo/", bin.undo, name="undo-deletion"),
]
