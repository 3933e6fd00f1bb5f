from django.urls import path

from archive.views import arranging, batches

urlpatterns = [
    path("collections/<int:pk>/batches/new/", batches.create, name="new-batch"),
    path("batches/<int:pk>/", batches.detail, name="batch"),
    path("batches/<int:pk>/citation/", batches.edit, name="citation"),
    path("batches/<int:pk>/upload/", batches.upload, name="upload"),
    path("batches/<int:pk>/retry/", batches.retry_all, name="retry-all"),
    path("batches/<int:pk>/dismiss/", batches.dismiss_all, name="dismiss-all"),
    path("batches/<int:pk>/files/", batches.files, name="batch-files"),
    path("batches/<int:pk>/folder/", batches.add_folder, name="add-folder"),
    path("batches/<int:pk>/from-iiif/", batches.add_manifest, name="add-manifest"),
    path("batches/<int:pk>/fetches/dismiss/", batches.dismiss_fetches, name="dismiss-fetches"),
    path("batches/<int:pk>/blanks/", arranging.confirm_blanks, name="confirm-blanks"),
    path("pages/<int:pk>/arrange/", arranging.arrange, name="arrange"),
    path("pages/<int:pk>/move/", arranging.move, name="move-page"),
    path("pages/<int:pk>/rotate/", arranging.rotate, name="rotate-page"),
    path("pages/<int:pk>/split/", arranging.split, name="split-page"),
    path("pages/<int:pk>/folio/", arranging.folio, name="folio"),
    path("pages/<int:pk>/blank/", arranging.blank, name="mark-blank"),
    path("pages/<int:pk>/bring-back/", arranging.bring_back, name="bring-back"),
    path("pages/<int:pk>/twins/", arranging.twins, name="twins"),
    path("jobs/<int:pk>/retry/", batches.retry, name="retry"),
    path("jobs/<int:pk>/dismiss/", batches.dismiss, name="dismiss"),
]
