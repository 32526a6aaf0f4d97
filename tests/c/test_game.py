"""The example game, in its real window under Xvfb."""

import os
import re
import subprocess
import time

from conftest import ROOT

from bench.window import TIMEOUT_SECONDS, virtual_display


def test_a_player_nets_fish_and_the_replay_matches():
    with virtual_display() as display:
        environment = {**os.environ, "DISPLAY": display}

        def do(*words):
            command = ["xdotool", *words]
            return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

        def wait_for(pattern, *keys):
            deadline = time.monotonic() + 2 * TIMEOUT_SECONDS
            while not re.search(
                pattern, title := do("search", "--name", "Fishing", "getwindowname")
            ):
                assert time.monotonic() < deadline, title
                if keys:
                    do("key", *keys)
                time.sleep(0.1)

        with subprocess.Popen([ROOT / "build/core/examples/fishing"], env=environment) as game:
            try:
                wait_for("you 0,")
                do("mousemove", "640", "360", "keydown", "Up", "keydown", "Left")
                wait_for("you [1-9]", "space")
                do("keyup", "Up", "keyup", "Left", "key", "r")
                wait_for("the replay matched exactly")
                do("key", "Escape")
                assert game.wait(TIMEOUT_SECONDS) == 0
            finally:
                game.kill()
