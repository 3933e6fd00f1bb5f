from django.urls import path

from archive.views import search, sheets

urlpatterns = [
    path("search/", search.search, name="search"),
    path("collections/<int:pk>/words/", search.typed_word, name="words"),
    path("pages/<int:pk>/words/", search.like_word, name="like-word"),
    path("collections/<int:pk>/alike/", sheets.alike, name="alike"),
]
