from archive.models import Role

from .exports import subjects

__all__ = ["subjects"]

NO_ROLE = "api:api-root api:openapi-json api:openapi-view"
# A rule is for a path, and reading it takes least. test_api.py tries the changes.
TOKEN = {
    None: "api:list_collections api:create api:search",
    Role.ARBITRATOR: "api:collection_status api:list_batches api:create_batch api:batch_status"
    " api:collection_records api:batch_records api:record",
    Role.ARCHIVIST: "api:upload api:start api:export_status api:export_file api:list_releases"
    " api:release_file",
}


def arguments(page, archivist):
    return {"api:record": [page.records.first().uuid]}
