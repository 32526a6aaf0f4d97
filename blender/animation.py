"""F-curves, which Blender keeps in the action itself before 4.4, and in its slots since."""

from collections.abc import Iterator
from typing import Any


def curve_lists(action: Any, slot: Any = None) -> list[Any]:
    """The collections of F-curves of one slot, or of all."""
    if not hasattr(action, "slots"):
        return [action.fcurves]
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [bag.fcurves for bag in bags if slot is None or bag.slot == slot]


def curves_of(owner: Any) -> Iterator[tuple[Any, Any]]:
    """Each keyframed or driven F-curve of a data-block, after the collection that holds it."""
    animation = owner.animation_data
    if animation is None:
        return
    players = [animation, *(strip for track in animation.nla_tracks for strip in track.strips)]
    playing = {(p.action, getattr(p, "action_slot", None)) for p in players if p.action}
    for curves in [animation.drivers, *(c for pair in playing for c in curve_lists(*pair))]:
        yield from ((curves, curve) for curve in list(curves))
