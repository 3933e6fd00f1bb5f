from archive.imports.errands import IMPORTS
from archive.jobs import errands


def finished(client, response):
    """The page that a form leads to, once a worker has done what the form started."""
    errands.run_waiting(IMPORTS)
    return client.get(response.url) if response.status_code == 302 else response
