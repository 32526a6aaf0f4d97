"""The Geometry Nodes that instance a flock's poses on its points, and its default material.

They use only what Blender has, so a baked flock needs no extension.

The points always hold a whole frame. Between frames the nodes move them along their velocities, so
all the samples of a shutter see the same agents in the same poses, whoever is born or dies.
"""

from math import floor
from typing import Any

import bpy

POSE, ROTATION, SCALE, FRAME = "shoal_pose", "shoal_rotation", "shoal_scale", "shoal_frame"
#: On a built-in model: RGB, and how far to blend that to the agent's color.
VERTEX_COLOR = "shoal_color"
_MARK = "shoal"
#: By `motion_blur_position`, in the order of its numbers. The shutter lies within one rounding.
_ROUNDING = {"CENTER": 0.5, "START": 0.005, "END": 0.995}


def shown_frame(scene: Any) -> int:
    """As the nodes compute it."""
    return floor(float(scene.frame_current_final) + _ROUNDING[scene.render.motion_blur_position])


def _add(tree: Any, kind: str, at: tuple[int, int], *inputs: Any, **settings: Any) -> Any:
    """`inputs` are sockets or values, in order. A dict gives them by name."""
    node = tree.nodes.new(kind)
    node.location = (200 * at[0], -170 * at[1])
    for name, value in settings.items():
        setattr(node, name, value)
    named = inputs[0] if inputs and isinstance(inputs[0], dict) else dict(enumerate(inputs))
    for key, value in named.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[key])
        else:
            node.inputs[key].default_value = value
    return node


def _drive(socket: Any, expression: str, **scene_paths: str) -> None:
    """A simple expression, which Blender evaluates even where Python scripts are disabled."""
    driver = socket.driver_add("default_value").driver
    for name, path in scene_paths.items():
        variable = driver.variables.new()
        variable.name, variable.type = name, "CONTEXT_PROP"
        variable.targets[0].context_property = "ACTIVE_SCENE"
        variable.targets[0].data_path = path
    driver.expression = expression


def _new_tree() -> Any:
    tree = bpy.data.node_groups.new("Shoal", "GeometryNodeTree")
    tree[_MARK] = tree.is_modifier = True
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def add(kind: str, at: tuple[int, int], *inputs: Any, **settings: Any) -> Any:
        return _add(tree, kind, at, *inputs, **settings).outputs[0]

    def math(operation: str, at: tuple[int, int], *inputs: Any) -> Any:
        return add("ShaderNodeMath", at, *inputs, operation=operation)

    def attribute(name: str, kind: str, at: tuple[int, int]) -> Any:
        return add("GeometryNodeInputNamedAttribute", at, name, data_type=kind)

    now = _add(tree, "GeometryNodeInputSceneTime", (0, 2)).outputs["Frame"]
    rounding = add("ShaderNodeValue", (0, 3), label="Rounding")
    cases = (f"{value} * (position == {k})" for k, value in enumerate(_ROUNDING.values()))
    _drive(rounding, " + ".join(cases), position="render.motion_blur_position")
    fps = add("ShaderNodeValue", (3, 6), label="Frame Rate")
    _drive(fps, "fps / base", fps="render.fps", base="render.fps_base")
    frame = math("FLOOR", (2, 2), math("ADD", (1, 2), now, rounding))
    seconds = math("DIVIDE", (4, 5), math("SUBTRACT", (3, 5), now, frame), fps)

    # A live flock has no such attribute. It reads as 0, and the range is then 0 to 0.
    baked = add("ShaderNodeClamp", (3, 2), frame, 0, 0, name="Baked Frames", label="Baked Frames")
    is_now = math("COMPARE", (4, 1), attribute(FRAME, "INT", (3, 1)), baked, 0.5)
    poses = add("GeometryNodeCollectionInfo", (4, 0), {1: True, 2: True}, name="Poses")
    instances = {
        "Points": add("NodeGroupInput", (4, -1)),
        "Selection": is_now,
        "Instance": poses,
        "Pick Instance": True,
        "Instance Index": attribute(POSE, "INT", (4, 2)),
        "Rotation": attribute(ROTATION, "QUATERNION", (4, 3)),
        "Scale": attribute(SCALE, "FLOAT", (4, 4)),
    }
    placed = add("GeometryNodeInstanceOnPoints", (5, 0), instances)
    velocity = {0: attribute("velocity", "FLOAT_VECTOR", (4, 6)), "Scale": seconds}
    offset = add("ShaderNodeVectorMath", (5, 5), velocity, operation="SCALE")
    moved = add("GeometryNodeSetPosition", (6, 0), {"Geometry": placed, "Offset": offset})

    # The points are in world space.
    own = _add(tree, "GeometryNodeObjectInfo", (6, 3), add("GeometryNodeSelfObject", (5, 3)))
    inverse = add("FunctionNodeInvertMatrix", (7, 3), own.outputs["Transform"])
    has_menu = "mode" not in bpy.types.GeometryNodeTransform.bl_rna.properties  # since 5.0
    inputs = {"Geometry": moved, **({"Mode": "Matrix"} if has_menu else {}), "Transform": inverse}
    local = add("GeometryNodeTransform", (8, 0), inputs, **({} if has_menu else {"mode": "MATRIX"}))
    _add(tree, "NodeGroupOutput", (9, 0), local)
    return tree


def _is_whole(tree: Any) -> bool:
    return bool(tree and _MARK in tree and {"Poses", "Baked Frames"} <= set(tree.nodes.keys()))


def tree_of(flock: Any) -> Any:
    """Its own tree, which is made if it is missing, and copied if a duplicate shares it."""
    found = (m for m in flock.modifiers if m.type == "NODES" and _is_whole(m.node_group))
    modifier = next(found, None)
    if modifier is None:
        modifier = flock.modifiers.new("Shoal", "NODES")
        modifier.node_group = _new_tree()
    elif modifier.node_group.users > 1 + modifier.node_group.use_fake_user:
        modifier.node_group = modifier.node_group.copy()
    return modifier.node_group


def poses_socket(tree: Any) -> Any:
    return tree.nodes["Poses"].inputs["Collection"]


def set_baked_frames(tree: Any, first: int, last: int) -> None:
    for name, frame in (("Min", first), ("Max", last)):
        socket = tree.nodes["Baked Frames"].inputs[name]
        if socket.default_value != frame:
            socket.default_value = frame


def default_material() -> Any:
    found = next((material for material in bpy.data.materials if _MARK in material), None)
    if found:
        return found
    material = bpy.data.materials.new("Shoal Agent")
    material[_MARK] = True
    if material.node_tree is None:  # before 5.0
        material.use_nodes = True
    tree = material.node_tree
    own = _add(tree, "ShaderNodeAttribute", (-3, -2), attribute_name=VERTEX_COLOR).outputs
    agent = _add(
        tree, "ShaderNodeAttribute", (-3, 0), attribute_name="color", attribute_type="INSTANCER"
    )
    inputs = (own["Alpha"], own["Color"], agent.outputs["Color"])
    mixed = _add(tree, "ShaderNodeMixRGB", (-2, -1), *inputs)
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    tree.links.new(mixed.outputs[0], shader.inputs["Base Color"])
    shader.inputs["Roughness"].default_value = 0.65
    return material
