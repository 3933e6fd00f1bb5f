from django.db import models


class Backup(models.Model):
    """A note that `kinscribe backup` ended well, for the operator's page."""

    created_at = models.DateTimeField(auto_now_add=True)
