"""Where files are kept: a folder or a bucket, behind Django's storage interface."""
