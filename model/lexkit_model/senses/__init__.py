"""Sense vectors, and word sense disambiguation.

Names load on first use, so that tagging imports nothing that only training needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
