"""Distances between two cities, or between whole arrays of them."""

from typing import Any

import numpy as np

EARTH_RADIUS_KM = 6371.0088


def euclidean(x1: Any, y1: Any, x2: Any, y2: Any) -> Any:
    """The straight line."""
    return np.hypot(x1 - x2, y1 - y2)


def great_circle(lon1: Any, lat1: Any, lon2: Any, lat2: Any) -> Any:
    """Kilometres over a spherical Earth, from degrees."""
    north, east = np.radians(lat1 - lat2), np.radians(lon1 - lon2)
    narrowing = np.cos(np.radians(lat1)) * np.cos(np.radians(lat2))
    haversine = np.sin(north / 2) ** 2 + narrowing * np.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1.0)))


def euc_2d(x1: Any, y1: Any, x2: Any, y2: Any) -> Any:
    """TSPLIB's straight line, to the nearest whole number, halves up."""
    return np.floor(np.sqrt((x1 - x2) ** 2 + (y1 - y2) ** 2) + 0.5)


def ceil_2d(x1: Any, y1: Any, x2: Any, y2: Any) -> Any:
    """TSPLIB's straight line, rounded up."""
    return np.ceil(np.sqrt((x1 - x2) ** 2 + (y1 - y2) ** 2))


def att(x1: Any, y1: Any, x2: Any, y2: Any) -> Any:
    """TSPLIB's pseudo-Euclidean distance."""
    return np.ceil(np.sqrt(((x1 - x2) ** 2 + (y1 - y2) ** 2) / 10))


def geo(lon1: Any, lat1: Any, lon2: Any, lat2: Any) -> Any:
    """TSPLIB's whole kilometres, with its own values of pi and the Earth's radius."""
    radian = 3.141592 / 180
    east = np.cos(radian * (lon1 - lon2))
    north, both = np.cos(radian * (lat1 - lat2)), np.cos(radian * (lat1 + lat2))
    cosine = 0.5 * ((1 + east) * north - (1 - east) * both)
    return np.floor(6378.388 * np.arccos(np.clip(cosine, -1, 1)) + 1)


METRICS = {
    "euclidean": euclidean,
    "great-circle": great_circle,
    "EUC_2D": euc_2d,
    "CEIL_2D": ceil_2d,
    "ATT": att,
    "GEO": geo,
}
