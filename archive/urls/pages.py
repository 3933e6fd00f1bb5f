from django.urls import path

from archive.views import (
    designer,
    editor,
    page_templates,
    pictures,
    record_templates,
)

urlpatterns = [
    path("collections/<int:pk>/templates/new/", record_templates.add, name="new-template"),
    path("collections/<int:pk>/design/", designer.for_collection, name="design-collection"),
    path("templates/<int:pk>/", record_templates.edit, name="template"),
    path("templates/<int:pk>/replace/", record_templates.replace, name="replace-template"),
    path("versions/<int:pk>/template.toml", record_templates.download, name="template-file"),
    path("versions/<int:pk>/revise/", record_templates.confirm, name="revise-template"),
    path("batches/<int:pk>/design/", designer.for_batch, name="design-batch"),
    path("batches/<int:pk>/template/", page_templates.choose_for_batch, name="batch-template"),
    path("pages/<int:pk>/", editor.editor, name="page"),
    path("pages/<int:pk>/history/", editor.page_history, name="history"),
    path("pages/<int:pk>/rows/", editor.add_row, name="add-row"),
    path("pages/<int:pk>/scan.jpg", pictures.scan, name="scan"),
    path("pages/<int:pk>/thumbnail.jpg", pictures.thumbnail, name="thumbnail"),
    path("pages/<int:pk>/template/", page_templates.choose_for_page, name="page-template"),
    path("pages/<int:pk>/design/", designer.designer, name="designer"),
    path("pages/<int:pk>/design/survey/", designer.survey, name="survey"),
    path("pages/<int:pk>/design/preview/", designer.preview, name="preview"),
    path("pages/<int:pk>/design/save/", designer.save, name="save-design"),
    path("trials/<int:pk>/", designer.trial, name="trial"),
    path("records/<int:pk>/remove/", editor.remove_row, name="remove-row"),
    path("records/<int:pk>/restore/", editor.restore_row, name="restore-row"),
    path("records/<int:pk>/box/", editor.rebox_row, name="rebox-row"),
    path("records/<int:pk>/tags/", editor.retag, name="retag"),
    path("fields/<int:pk>/", editor.edit_field, name="field"),
    path("fields/<int:pk>/history/", editor.history_of_field, name="field-history"),
    path("fields/<int:pk>/box/", editor.rebox_field, name="rebox-field"),
    path("lines/<int:pk>/", editor.edit_line, name="line"),
]
