"""What `solve_tsp` works out before it anneals: each city's neighbours, and a first tour."""

import numpy as np
from scipy.sparse import coo_matrix, csgraph
from scipy.spatial import Delaunay, KDTree

from sa_course.data.cities import Cities
from sa_course.solvers.kernel import Map
from sa_course.validation import Array

NEAREST = 5
WIDTH = 24  # the most neighbours that a city keeps
SMALL = 200  # up to here, a table of all the distances fits in the processor's cache


def survey(cities: Cities) -> tuple[Map, Array]:
    """Return the kernel's map of four or more distinct `cities`, and a first tour of them."""
    everyone = np.arange(len(cities))
    points, matrix = np.empty((0, 3)), np.empty((0, 0))
    if cities.matrix is not None or len(cities) <= SMALL:
        matrix = cities.distance(everyone[:, None], everyone)
        matrix = np.ascontiguousarray(matrix / (matrix.max() or 1))
        a, b = _both_ways(_pairs_in_matrix(matrix))
        lengths = matrix[a, b]
    else:
        points = _on_sphere(cities.coordinates) if cities.on_globe else _flat(cities.coordinates)
        a, b = _both_ways(_pairs_in_space(points, _flat(cities.coordinates)[:, :2]))
        lengths = np.linalg.norm(points[a] - points[b], axis=1)
    return Map(points, matrix, *_rows(a, b, lengths)), _round_the_tree(a, b, lengths)


def spacings(world: Map) -> tuple[float, Array]:
    """Return the typical distance to a near neighbour, and each city's to its furthest one."""
    real = world.reach < np.inf
    near = world.reach[:, :4][real[:, :4]]
    typical = np.minimum(near, np.quantile(near, 0.9)).mean()  # whatever a few remote cities do
    return float(typical), world.reach.max(axis=1, where=real, initial=0)


def _flat(xy: Array) -> Array:
    """Return the points scaled into the unit square, so that no square overflows or vanishes."""
    shifted = xy / 2 - xy.min(axis=0) / 2
    return np.column_stack((shifted / shifted.max(), np.zeros(len(xy))))


def _on_sphere(degrees: Array) -> Array:
    """Return points in space. Between near neighbours, the chord is as good as the arc."""
    east, north = np.radians(degrees).T
    ring = np.cos(north)
    return np.column_stack((ring * np.cos(east), ring * np.sin(east), np.sin(north)))


def _pairs_in_space(points: Array, chart: Array) -> list[tuple[Array, Array]]:
    """Pair each city with its nearest, and along a triangulation, which bridges the clusters."""
    nearest = KDTree(points).query(points, NEAREST + 1)[1]
    triangles = Delaunay(chart, qhull_options="QJ Qbb").simplices  # QJ copes with straight lines
    return [(np.arange(len(points))[:, None], nearest), (triangles, np.roll(triangles, 1, axis=1))]


def _pairs_in_matrix(matrix: Array) -> list[tuple[Array, Array]]:
    """Pair each city with its nearest, and along the shortest tree, which bridges the clusters."""
    nearest = matrix.argsort(axis=1, kind="stable")[:, : 2 * NEAREST + 1]
    tree = csgraph.minimum_spanning_tree(matrix + 1)  # to SciPy, 0 would mean no edge
    return [(np.arange(len(matrix))[:, None], nearest), tree.nonzero()]


def _both_ways(pairs: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Return the two ends of each distinct pair, once in each direction."""
    a, b = np.hstack([np.reshape(np.broadcast_arrays(*pair), (2, -1)) for pair in pairs])
    a, b = a[a != b].astype(np.int64), b[a != b].astype(np.int64)
    return np.divmod(np.unique(np.concatenate((a << 32 | b, b << 32 | a))), 1 << 32)


def _rows(a: Array, b: Array, lengths: Array) -> tuple[Array, Array]:
    """Return a row of neighbours for each city, nearest first, and their distances."""
    order = np.lexsort((lengths, a))
    a, b, lengths = a[order], b[order], lengths[order]
    rank = np.arange(len(a)) - np.searchsorted(a, a)
    neighbours, reach = np.zeros((a[-1] + 1, WIDTH), np.uint32), np.full((a[-1] + 1, WIDTH), np.inf)
    kept = rank < WIDTH
    neighbours[a[kept], rank[kept]], reach[a[kept], rank[kept]] = b[kept], lengths[kept]
    return neighbours, reach


def _round_the_tree(a: Array, b: Array, lengths: Array) -> Array:
    """Walk round the shortest tree that joins the cities: at most twice the shortest tour."""
    tree = csgraph.minimum_spanning_tree(coo_matrix((lengths + 1, (a, b))))
    return csgraph.depth_first_order(tree, 0, directed=False, return_predecessors=False)
