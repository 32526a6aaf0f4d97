"""A mistake in code is refused with its line and column in the scene, its cause and a remedy."""

from pathlib import Path

import pytest
from conftest import shoal

# The code begins on line 9.
SCENE = '''[[species]]
name = "cod"
count = 3
[[attribute]]
name = "energy"
[[behavior]]
type = "custom"
code = """
{}
"""
{}
'''


def refusal(code, keys="", newline="\n"):
    Path("scene.toml").write_text(SCENE.format(code, keys), newline=newline)
    return shoal("run", "scene.toml", "--steps", 1, status=2).stderr


@pytest.mark.parametrize(
    ("code", "place", "words"),
    [
        ("energy = 1\nenergy += sped", "10:11", '"speed"'),
        ("acceleraton = velocity", "9:1", '"acceleration"'),
        ("energy = sqr(2)", "9:10", '"sqrt"'),
        ("energy = sum(other.enrgy)", "9:20", '"energy"'),
        ("energy = velocity", "9:10", "a vector, where a number is needed"),
        ("acceleration = velocity + 1", "9:25", "two vectors or two numbers"),
        ("if energy:\n    dead = True", "9:4", "write a comparison"),
        ("acceleration = [1, 2]", "9:16", "[x, y, z]"),
        ("if energy > 1:\nenergy = 0", "10:1", "indent"),
        ("energy = 1\n  energy = 2", "10:3", "indent"),
        ("if energy > 1:\n    energy = 0\n  energy = 2", "11:3", "indent"),
        ("if energy > 1:\n    a = 0\nenergy = a", "11:10", "not assigned on every path"),
        ("energy = distance", "9:10", "within sum"),
        ("a = distance\nenergy = a", "10:10", "within sum"),
        ("energy = sum(count())", "9:14", "another reduction"),
        ("position = velocity", "9:1", "cannot be assigned"),
        ("speed = 3", "9:1", "choose a free name"),
        ("species = 'eel'", "9:11", '"cod"'),
        ("energy = clamp(energy, 1)", "9:10", "clamp(x, low, high)"),
        ("for k in range(3):\n    energy += k", "9:1", "loop"),
        ("energy = (1 + 2", "9:10", "("),
        ("energy = 2 ^ 3", "9:12", "**"),
        ("# größe\\nenergy = \\tsped", "9:21", '"speed"'),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_in_code(code, place, words, newline):
    message = refusal(code, newline=newline)
    assert f"scene.toml:{place}:" in message
    assert words in message


@pytest.mark.parametrize(
    ("keys", "place", "words"),
    [
        ('when = "energy < 1 and sped > 3"', "11:24", '"speed"'),
        ('when = "count() > 3"', "11:9", "an attribute"),
        ("parameters = { energy = 1 }", "11", "choose a free name"),
        ("parameters = { k = { by_species = [1, 2] } }\nwhen = 'k'", "11", "give it 1"),
        ("[[attribute]]\nname = 'phase'", "12", "a column of the outputs"),
        ("[[attribute]]\nname = 'Energy'", "12", "in all but its case"),
        ("[[attribute]]\nname = 'my mood'", "12", "not a name for code"),
        ("[look]\ncolor_by = 'enery'", "12", '"energy"'),
    ],
)
def test_in_other_keys(keys, place, words):
    message = refusal("energy += 1", keys)
    assert f"scene.toml:{place}:" in message
    assert words in message


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("energy += 1\n" * 100_000, "16,000"),
        ("energy = " + "(" * 5000 + "1" + ")" * 5000, "32"),
        ("energy = " + "-" * 5000 + "1", "200"),
        ("energy = 1" + " + id" * 3000, "200"),
        ("".join(" " * k + "if id > 1:\n" for k in range(40)) + " " * 40 + "pass", "32"),
        ("velocity = turn(velocity, position, id)\n" * 300, "4,000"),
        ("energy = sum(distance * energy**2 + sin(energy * distance))\n" * 9, "over 8"),
    ],
    ids=range(7),
)
def test_past_a_limit(code, limit):
    assert limit in refusal(code)


def test_no_attribute_may_take_the_name_of_a_column():
    outputs = ("--out", "a.csv", "--measure", "m.csv")
    shoal("run", "reef", "--agents", 30, "--set", "time.warmup=0", "--steps", 1, *outputs)
    headers = [Path(file).read_text().partition("\n")[0] for file in outputs[1::2]]
    for name in ",".join(headers).split(","):
        assert "free name" in refusal("pass", f"[[attribute]]\nname = '{name}'"), name
