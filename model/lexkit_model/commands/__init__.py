"""The commands of the models. They import nothing heavy until they run."""
