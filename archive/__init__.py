"""The Django project: everything that touches the database."""

DEFAULT_DATA = "data"
DATABASE = "kinscribe.sqlite3"  # the embedded one, in the data folder
