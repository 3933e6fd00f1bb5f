import hashlib

from django.core.files import File


def digest_of(file: "File[bytes]") -> str:
    """Its SHA-256, from its start."""
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()
