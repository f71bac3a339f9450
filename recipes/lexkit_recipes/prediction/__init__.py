"""Predicting the labels that no source gives, each with a calibrated confidence."""
