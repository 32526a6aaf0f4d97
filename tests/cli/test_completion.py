import os
import shutil
from pathlib import Path

import pytest
from conftest import PROGRAM, output_of, shoal

CASES = {
    "shoal ex": ["explore"],
    "shoal run bi": ["big.toml", "birds"],
    "shoal new bi": ["birds"],
    "shoal run birds --che": ["--checkpoint", "--checkpoint-every"],
    "shoal run birds --backend r": ["reference"],
    "shoal run birds --up ": ["y", "z"],
    "shoal run birds --out bi": ["big.toml"],
    "shoal run birds --steps ": [],
    "shoal run mill --set behavior.couzin.attr": ["behavior.couzin.attraction_radius="],
    "shoal check big.toml --set species.cod.cou": ["species.cod.count="],
    "shoal completion f": ["fish"],
    "shoal nonsense --": [],
}
DRIVERS = {
    "bash": """eval "$(shoal completion bash)"
        read -ra COMP_WORDS <<<"$LINE"
        [[ $LINE == *" " ]] && COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _shoal shoal
        printf '%s\\n' "${COMPREPLY[@]}"
        """,
    "fish": "shoal completion fish | source; complete --do-complete $LINE",
    # zsh's completion functions work only at a prompt, so stubs that print replace them.
    "zsh": """compdef() { :; }
        compadd() { print -l -- ${@[$((${@[(i)--]} + 1)),-1]}; }
        _files() { print -l -- $words[CURRENT]*(N); }
        eval "$(shoal completion zsh)"
        words=("${(@s: :)LINE}") CURRENT=$#words
        _shoal""",
}


@pytest.mark.parametrize("shell", DRIVERS)
def test_a_shell_completes_commands_options_scenes_files_and_keys(shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}, which --full installs")
    Path("big.toml").write_text("species = [{ name = 'cod' }]")
    for line, expected in CASES.items():
        environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "LINE": line}
        assert (
            sorted(output_of(shell, "-c", DRIVERS[shell], env=environment).split()) == expected
        ), line


def test_an_unknown_shell_is_refused():
    assert '"bash"' in shoal("completion", "tcsh", status=2).stderr
