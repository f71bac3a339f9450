"""The default model: channels on a pretrained encoder, gloss matching and a prior, under one fusion.

A lookup runs through `_model`, which ranks the shortlist of `_retriever` by the `_signals` of the
`_components`. Only `_train`, `_train_fusion` and `_tuning` need torch.
"""
