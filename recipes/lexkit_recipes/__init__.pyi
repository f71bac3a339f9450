from ._build import build as build
from ._build import build_en as build_en
from ._build import build_zh as build_zh
from ._multird import import_multird as import_multird
from ._wordnets import languages as languages
from .annotation._api import annotate as annotate
from .annotation._api import annotate_text as annotate_text
from .prediction._api import complete as complete
