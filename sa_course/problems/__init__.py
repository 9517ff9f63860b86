"""Each problem's energy, move and data."""
