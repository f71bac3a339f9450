from ._disambiguator import Disambiguator as Disambiguator
from ._disambiguator import Neighbour as Neighbour
from ._disambiguator import Tag as Tag
from ._evaluate import evaluate as evaluate
from ._train import train as train
