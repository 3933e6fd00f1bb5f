"""Files in an S3-compatible bucket."""

from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from storages.backends.s3 import S3Storage

from archive.storage.names import OwnNames

MOST_IN_MEMORY = 8 * 1024**2  # a larger file is opened through a temporary one


class BucketStorage(OwnNames, S3Storage):  # type: ignore[misc]
    def get_default_settings(self) -> dict[str, Any]:
        return {
            **super().get_default_settings(),
            "file_overwrite": False,
            "max_memory_size": MOST_IN_MEMORY,
            "transfer_config": TransferConfig(use_threads=False),
            "client_config": Config(
                connect_timeout=5,
                retries={"mode": "standard"},
                # Several compatible servers refuse the newer checksums.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        }
