"""The data folder of Zhang et al. (2020), in English or Chinese, as a dataset."""
