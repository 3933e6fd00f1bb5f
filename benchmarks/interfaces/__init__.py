"""Every page, endpoint, command and export, timed on collections of three sizes."""
