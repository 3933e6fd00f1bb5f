from django.urls import path

from archive.views import collections, dashboard, errands, name_lists

urlpatterns = [
    path("", collections.home, name="home"),
    path("collections/new/", collections.create, name="new-collection"),
    path("collections/sample/", collections.sample, name="sample"),
    path("collections/<int:pk>/", collections.detail, name="collection"),
    path("collections/<int:pk>/settings/", collections.edit, name="settings"),
    path("collections/<int:pk>/settings/review/", collections.edit_review, name="review-settings"),
    path("collections/<int:pk>/dashboard/", dashboard.dashboard, name="dashboard"),
    path("collections/<int:pk>/target/", dashboard.set_target, name="target"),
    path("collections/<int:pk>/teach/", dashboard.teach, name="teach"),
    path("collections/<int:pk>/roll-back/", dashboard.roll_back, name="roll-back"),
    path("collections/<int:pk>/lists/", name_lists.lists, name="lists"),
    path("collections/<int:pk>/read-again/", name_lists.read_again, name="read-again"),
    path("lists/<int:pk>/remove/", name_lists.remove, name="remove-list"),
    path("errands/<int:pk>/", errands.progress, name="errand"),
]
