"""Reads all that a flock needs from the artist's objects, in Blender's own units and axes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .errors import FlockError
from .library import Array
from .stage import may_move, staged, triangles_of, vertices_of

_MAX_PATH_POINTS = 100


@dataclass
class Samples:
    """A list has an entry for each frame, or just one if its subject cannot change."""

    center: Any = None  # the flock's location on its first frame
    matrices: dict[Any, list[Any]] = field(default_factory=dict)
    #: Vertices and triangles on the first frame, in the space that `Matrix.decompose` gives.
    meshes: dict[Any, tuple[Array, Array]] = field(default_factory=dict)
    values: dict[str, list[Any]] = field(default_factory=dict)


def _local_space(matrix: Any) -> Any:
    """The inverse of a transform less its shear, which thus stays in the vertices."""
    return Matrix.LocRotScale(*matrix.decompose()).inverted_safe()


def _joined(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    vertices, triangles, count = [np.empty((0, 3))], [np.empty((0, 3), np.int32)], 0
    for more_vertices, more_triangles in parts:
        vertices.append(more_vertices)
        triangles.append(more_triangles + count)
        count += len(more_vertices)
    return np.concatenate(vertices), np.concatenate(triangles)


def sample(
    flock: Any,
    scene: Any,
    objects: Iterable[Any],
    readers: Mapping[str, Callable[[Any], Any]],
    frames: range,
) -> Samples:
    """Each reader takes the evaluated flock, and returns one of its animated values."""
    samples = Samples()
    objects = list(objects)
    # This copy has the flock's animation, without the cost of its instances.
    proxy = flock.copy()
    proxy.modifiers.clear()
    try:
        with staged([proxy, *objects], scene) as stage:
            stage.set_frame(flock.shoal.frame_start)
            samples.center = stage.evaluated(proxy).matrix_world.translation.copy()
            samples.matrices = {o: [stage.evaluated(o).matrix_world.copy()] for o in objects}
            parts = defaultdict(list)
            for owner, mesh, matrix in stage.meshes():
                if owner == proxy:
                    continue
                is_own = matrix == samples.matrices[owner][0]
                local = _local_space(samples.matrices[owner][0]) @ matrix
                # Rounding errors must not make a moved mesh a new one.
                if is_own and (
                    np.allclose(local, np.eye(4), atol=1e-3) or not matrix.determinant()
                ):
                    local = np.eye(4)
                parts[owner].append((vertices_of(mesh.data, local), triangles_of(mesh.data)))
            samples.meshes = {item: _joined(parts[item]) for item in objects}

            movers = [item for item in objects if may_move(item)]
            stage.keep_only({proxy, *movers})
            samples.matrices |= {item: [] for item in movers}
            samples.values = {path: [] for path in readers}
            for frame in frames if movers or readers else ():
                stage.set_frame(frame)
                for item in movers:
                    samples.matrices[item].append(stage.evaluated(item).matrix_world.copy())
                for path, read in readers.items():
                    samples.values[path].append(read(stage.evaluated(proxy)))
    finally:
        bpy.data.objects.remove(proxy)
    return samples


def path_of(item: Any) -> tuple[Array, bool]:
    """Points along a curve object's one spline, in its own space, and whether it is closed."""
    if len(item.data.splines) != 1:
        raise FlockError(f'"{item.name}" has {len(item.data.splines)} splines; a path needs one')
    curve = item.data.copy()
    try:
        curve.bevel_depth = curve.extrude = curve.offset = 0
        curve.bevel_object, curve.dimensions = None, "3D"
        bare = bpy.data.objects.new(".Shoal path", curve)
        points = vertices_of(bare.to_mesh(), np.eye(4))
    finally:
        bpy.data.curves.remove(curve)  # and its object with it
    picks = np.linspace(0, len(points) - 1, min(len(points), _MAX_PATH_POINTS))
    return points[picks.round().astype(int)], bool(item.data.splines[0].use_cyclic_u)
