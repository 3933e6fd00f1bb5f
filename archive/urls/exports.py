from django.urls import path

from archive.views import exports

urlpatterns = [
    path("collections/<int:pk>/export/", exports.of_collection, name="export"),
    path("batches/<int:pk>/export/", exports.of_batch, name="batch-export"),
    path("batches/<int:pk>/index.csv", exports.batch_csv, name="batch-csv"),
    path("exports/<int:pk>/", exports.prepared_file, name="export-file"),
    path("batches/<int:pk>/releases/", exports.close, name="releases"),
    path("release-files/<int:pk>/", exports.release_file, name="release-file"),
]
