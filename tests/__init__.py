"""The tests. `python run.py test` runs them with the doctests and the notebooks."""
