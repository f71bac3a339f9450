"""The reverse dictionary: describe a word, and get the word.

Names load on first use, so that a lookup imports nothing that only training needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
