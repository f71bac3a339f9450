"""Parquet label tables from lexical resources, and the models that they train.

`__init__.pyi` lists the public names. They load on first use, so that importing is instant.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
