"""What lexkit keeps on disk: folders that appear whole or not at all, their manifests, and the cache."""

from lexkit.store._cache import cached, is_cached
from lexkit.store._manifest import (
    Json,
    digest,
    digests,
    file_digest,
    has_manifest,
    read_manifest,
    write_json,
    write_manifest,
)
from lexkit.store._places import StrPath, beside, check_writable, home
from lexkit.store._replacing import check_replaceable, foreign_entries, replacing, replacing_file

__all__ = [
    "Json",
    "StrPath",
    "beside",
    "cached",
    "check_replaceable",
    "check_writable",
    "digest",
    "digests",
    "file_digest",
    "foreign_entries",
    "has_manifest",
    "home",
    "is_cached",
    "read_manifest",
    "replacing",
    "replacing_file",
    "write_json",
    "write_manifest",
]
