from ._evaluate import compare as compare
from ._evaluate import evaluate as evaluate
from ._lookup import Answer as Answer
from ._lookup import Reason as Reason
from ._lookup import ReverseDictionary as ReverseDictionary
from ._train import train as train
