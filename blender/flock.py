"""Keeps one flock's points in step with its settings and the current frame.

None of this is saved. A run follows from the file alone, so it is simulated again when needed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Any

import bpy
import numpy as np

from . import library, nodes, poses
from .agents import capture, write_points
from .cache import Agents, FrameCache
from .document import Document
from .errors import FlockError
from .library import ShoalError
from .space import Space
from .stage import busy
from .tables import SECTIONS
from .translate import objects_used_by, translate

_MAX_AGENTS = 5_000_000
#: At 76 bytes each.
_MAX_BAKED_POINTS = 50_000_000
_TAKEN_NAMES = {nodes.POSE, nodes.ROTATION, nodes.SCALE, nodes.FRAME}


def check(document: Document) -> None:
    """Refuses a scene that could not run, or that would stall Blender."""
    try:
        size = library.describe(document.toml)
    except ShoalError as error:
        raise FlockError(document.explain(str(error))) from error
    if size["peak_agents"] > _MAX_AGENTS:
        raise FlockError(f"it would have over {_MAX_AGENTS:,} agents; lower a count or a rate")
    for table in document.tables["attribute"]:
        if "name" not in table:
            raise FlockError("an attribute has no name; give it one")
        if table["name"] in _TAKEN_NAMES:
            raise FlockError(f'an attribute cannot be named "{table["name"]}"; rename it')


def _untracked_state(flock: Any, scene: Any) -> object:
    """What can change with no call of an update function, and no update of an object."""
    settings = flock.shoal
    customs = [behavior.custom for behavior in settings.behavior if behavior.type == "custom"]
    return (
        Space.of(flock, scene),
        len(scene.objects),
        [len(getattr(settings, section)) for section in SECTIONS],
        [(len(custom.parameters), custom.code and custom.code.as_string()) for custom in customs],
    )


@dataclass
class Flock:
    """Its methods take the object, as undo replaces that."""

    cache: FrameCache | None = None
    error: str = ""
    is_edited: bool = True
    #: The `session_uid` of each object that it reads.
    dependencies: set[int] = field(default_factory=set)
    shown: Agents | None = None
    is_behind: bool = False  # it shows an earlier frame, as it ran out of time
    _layouts: list[poses.Layout] = field(default_factory=list)
    _state: object = None

    def errors(self) -> list[str]:
        stopped = self.cache and self.cache.document.explain(self.cache.failure)
        return [message for message in (self.error, stopped) if message]

    def warnings(self) -> list[str]:
        lines = [line for layout in self._layouts for line in layout.warnings]
        if self.cache:
            document = self.cache.document
            lines += document.warnings
            lines += map(document.explain, self.cache.warnings)
        return list(dict.fromkeys(lines))

    def refresh(self, flock: Any, scene: Any) -> bool:
        """Takes on any edits, and says whether there were some. After an error, the last valid
        scene goes on."""
        state = _untracked_state(flock, scene)
        if not self.is_edited and state == self._state:
            return False
        self.is_edited, self._state = False, state
        self.dependencies = {item.session_uid for item in [flock, *objects_used_by(flock)]}
        reported, self.error = self.error, ""
        try:
            with busy():
                self._rebuild(flock, scene)
        except FlockError as error:
            self.error = str(error)
        if bpy.app.background and self.error not in ("", reported):
            print(f'Shoal: "{flock.name}": {self.error}')  # a render farm shows no panel
        return True

    def _rebuild(self, flock: Any, scene: Any) -> None:
        if flock.data.users > 1 + flock.data.use_fake_user:
            flock.data = flock.data.copy()
        tree = nodes.tree_of(flock)
        nodes.set_baked_frames(tree, 0, 0)
        document = translate(flock, scene)
        if self.cache is None or document.toml != self.cache.document.toml:
            check(document)
        socket = nodes.poses_socket(tree)
        old = socket.default_value
        try:
            self.cache = self.cache.edited(document) if self.cache else FrameCache(document)
            self.cache.budget = 1_000_000 * flock.shoal.cache_size
            new = poses.pose_collection(old, flock, scene, document, self.cache.simulation)
        except ShoalError as error:
            raise FlockError(document.explain(str(error))) from error
        if new != old:
            socket.default_value = new
            poses.remove_if_unused(old)
        if (layouts := poses.layouts_of(new)) != self._layouts:
            self._layouts = layouts
            self.cache.forget_frames()

    def _agents(self, frame: int, deadline: float = inf) -> Agents | None:
        if self.cache is None:
            return None
        document = self.cache.document
        index = min(max(frame, document.space.first), document.space.last) - document.space.first
        return self.cache.agents(index, partial(capture, document, self._layouts), deadline)

    def show(self, flock: Any, scene: Any, deadline: float = inf) -> bool:
        """Shows the current frame, if it gets there in time. Says whether anything changed."""
        if flock.shoal.is_baked or flock.mode == "EDIT":
            self.is_behind = False
            return False
        # Without it, Blender may crash when a handler changes data during a render.
        if not scene.render.use_lock_interface:
            scene.render.use_lock_interface = True
        was_edited = self.refresh(flock, scene)
        try:
            agents = self._agents(nodes.shown_frame(scene), deadline)
        except ShoalError as error:
            agents, self.cache, self.error = None, None, str(error)
        self.is_behind = agents is None and self.cache is not None
        if agents is None or agents is self.shown:
            return was_edited or self.is_behind
        write_points(flock.data, agents)
        self.shown = agents
        return True

    def bake(self, flock: Any, scene: Any) -> Iterator[float]:
        """Stores every frame in the flock's mesh. It yields its progress, and changes nothing
        until it is done."""
        self.refresh(flock, scene)
        space = Space.of(flock, scene)
        frames: list[Agents] = []
        points = 0
        for frame in range(space.first, space.last + 1):
            agents = self._agents(frame)
            if agents is None or self.errors():
                raise FlockError(self.errors()[0])
            count = len(agents["id"])
            if points + count * (space.last + 1 - frame) > _MAX_BAKED_POINTS:
                raise FlockError(
                    f"a bake holds at most {_MAX_BAKED_POINTS:,} agents times frames; use fewer"
                )
            points += count
            frames.append({**agents, nodes.FRAME: np.full(count, frame, np.int32)})
            yield len(frames) / (space.last + 1 - space.first)
        write_points(flock.data, {n: np.concatenate([f[n] for f in frames]) for n in frames[0]})
        nodes.set_baked_frames(nodes.tree_of(flock), space.first, space.last)
        flock.shoal.is_baked = True
        self.shown, self.is_edited = None, True


#: By `session_uid`, which survives undo and renaming.
running: dict[int, Flock] = {}


def flock_of(item: Any) -> Flock:
    return running.setdefault(item.session_uid, Flock())


def flocks_in(scene: Any) -> list[Any]:
    return [item for item in scene.objects if item.is_shoal_flock and item.type == "MESH"]


def mark_edited(item: Any) -> None:
    """`item` is a flock, or an object that flocks read."""
    for flock in running.values():
        flock.is_edited |= item.session_uid in flock.dependencies
