"""The built-in behaviors of the benchmark scenes, written as custom code."""

import json
from dataclasses import asdict

from bench.workload import SCENES, Life, Workload

LIFE = """
tent = attraction * (1 - abs(2 * distance - 1 - core) / (1 - core))
force = distance / core - 1 if distance < core else tent
acceleration = strength * sum(force * direction)
"""
FLOCK = """
away = -sum(direction / distance, distance < separation_radius)
acceleration = (alignment * steer(sum(other.heading), max_speed, max_steer)
                + cohesion * steer(sum(offset), max_speed, max_steer)
                + separation * steer(away, max_speed, max_steer))
"""


def custom_scene(workload: Workload) -> str:
    """The text of the workload's scene, with its one behavior replaced."""
    law = workload.law
    if isinstance(law, Life):
        code = LIFE
        parameters = {"attraction": law.matrix.tolist(), "core": law.core, "strength": law.strength}
    else:
        code = FLOCK
        parameters = {name: value for name, value in asdict(law).items() if name != "min_speed"}
    before = (SCENES / f"{workload.name}.toml").read_text().partition("[[behavior]]")[0]
    keys = ["type = 'custom'", "radius = 1", f"code = {json.dumps(code)}"]
    keys += [f"parameters.{name} = {value}" for name, value in parameters.items()]
    return "\n".join([before, "[[behavior]]", *keys, ""])
