"""What all recipes share. `_build.py` has the steps of a build, and says how a recipe is written."""
