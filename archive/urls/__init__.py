from archive.urls import collections, keying, pages, people

urlpatterns = [
    *collections.urlpatterns,
    *people.urlpatterns,
    *pages.urlpatterns,
    *keying.urlpatterns,
]
