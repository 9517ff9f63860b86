"""The sources of the notebooks, and the tools that build from them."""
