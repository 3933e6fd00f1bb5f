"""What may be taken in, and from where."""

MAX_UPLOAD_BYTES = 1024**3
