from archive.urls import (
    api,
    batches,
    collections,
    exports,
    imports,
    keeping,
    keying,
    operating,
    pages,
    people,
    publishing,
    search,
)

handler500 = "archive.views.operating.trouble"
urlpatterns = [
    *api.urlpatterns,
    *batches.urlpatterns,
    *collections.urlpatterns,
    *exports.urlpatterns,
    *imports.urlpatterns,
    *keeping.urlpatterns,
    *keying.urlpatterns,
    *operating.urlpatterns,
    *pages.urlpatterns,
    *people.urlpatterns,
    *publishing.urlpatterns,
    *search.urlpatterns,
]
