from django.apps import AppConfig
from django.db.models.signals import pre_migrate
from django.utils import translation

from recognition.language import translate_with


class ArchiveConfig(AppConfig):
    name = "archive"

    def ready(self) -> None:
        from archive.keeping.copies import before_migration

        pre_migrate.connect(before_migration, sender=self)
        translate_with(translation)
