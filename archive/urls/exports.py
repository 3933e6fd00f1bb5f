from django.urls import path

from archive.views import exports

urlpatterns = [
    path("collections/<int:pk>/export/", exports.choose, name="export"),
    path("templates/<int:pk>/index.csv", exports.template_csv, name="template-csv"),
    path("batches/<int:pk>/index.csv", exports.batch_csv, name="batch-csv"),
]
