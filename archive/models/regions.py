from django.db import models

from archive.models.loading import QuicklyLoaded
from recognition.results import Box


class Region(QuicklyLoaded):
    """Something with a place on the upright page."""

    x = models.PositiveIntegerField()
    y = models.PositiveIntegerField()
    w = models.PositiveIntegerField()
    h = models.PositiveIntegerField()

    class Meta:
        abstract = True

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.w, self.h)

    @box.setter
    def box(self, box: Box) -> None:
        self.x, self.y, self.w, self.h = box.x, box.y, box.w, box.h
