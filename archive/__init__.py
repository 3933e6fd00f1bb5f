"""The Django project: everything that touches the database."""

DEFAULT_DATA = "data"
