from django.urls import path

from archive.views import pictures, public, publish

urlpatterns = [
    path("collections/<int:pk>/publish/", publish.publish, name="publish"),
    path("collections/<int:pk>/publish/record/", publish.withdraw_record, name="withdraw-record"),
    path("collections/<int:pk>/publish/page/", publish.withdraw_page, name="withdraw-page"),
    path("records/<int:pk>/publish/", publish.restore_record, name="publish-record"),
    path("pages/<int:pk>/publish/", publish.restore_page, name="publish-page"),
    path("records/<uuid:uuid>/", public.record, name="record"),
    path("public/collections/<int:pk>/", public.collection, name="public-collection"),
    path("public/batches/<int:pk>/manifest.json", public.manifest, name="public-manifest"),
    path("public/pages/<int:pk>/records.json", public.annotations, name="public-annotations"),
    path("public/pages/<int:pk>/scan.jpg", pictures.public_scan, name="public-scan"),
    path("public/pages/<int:pk>/crop.jpg", pictures.public_part, name="public-crop"),
]
