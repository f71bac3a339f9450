from ._answers import Answer as Answer
from ._answers import Reason as Reason
from ._answers import are_poor as are_poor
from ._evaluate import compare as compare
from ._evaluate import evaluate as evaluate
from ._lookup import ReverseDictionary as ReverseDictionary
from ._train import train as train
