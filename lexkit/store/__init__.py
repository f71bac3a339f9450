"""What lexkit keeps on disk: folders that appear whole or not at all, their manifests, and the cache."""

from lexkit.store._cache import cached
from lexkit.store._replacing import replacing

__all__ = ["cached", "replacing"]
