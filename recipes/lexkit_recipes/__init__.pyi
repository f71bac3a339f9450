from ._multird import import_multird as import_multird
from .annotation._api import annotate as annotate
from .annotation._api import annotate_text as annotate_text
from .chinese._api import build_zh as build_zh
from .english._api import build_en as build_en
from .prediction._api import complete as complete
from .wordnets._api import build as build
from .wordnets._catalogue import languages as languages
