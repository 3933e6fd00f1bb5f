"""Who is who in running text: word features, a BiLSTM, then a CRF.

`tagger.py` runs a tagger, in numpy. `recognition.training.tagging.trainer` makes one, from words,
from a frozen encoder's features, or from any arrays, with any set of labels.
"""
