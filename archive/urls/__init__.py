from archive.urls import collections, keying, pages, people, search

urlpatterns = [
    *collections.urlpatterns,
    *people.urlpatterns,
    *pages.urlpatterns,
    *keying.urlpatterns,
    *search.urlpatterns,
]
