from django.urls import path

from archive.views import operating

urlpatterns = [
    path("health/", operating.alive, name="health"),
    path("metrics/", operating.figures, name="metrics"),
    path("operator/", operating.overview, name="operator"),
    path("operator/retry/", operating.retry, name="operator-retry"),
]
