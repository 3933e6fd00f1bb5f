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
