import json
import subprocess

import pytest

from tests.support import ROOT, places


def make(*arguments):
    subprocess.run(["make", "-C", ROOT, *map(str, arguments)], check=True, capture_output=True)


def test_installed_it_works_alone_and_uninstalls_whole(project, tmp_path):
    stage = tmp_path / "a stage"
    make("install", f"DESTDIR={stage}", "PREFIX=/opt")
    project.write(
        {
            "calc.py": "def twice(a):\n    if a > 1:\n        return a\n    return 2 * a\n",
            "test_calc.py": "from calc import *\ndef test_a(): assert twice(1) == 2\n"
            "def test_b(): assert twice(2) == 4\n",
        }
    ).commit()
    report = project.shell(f"'{stage}/opt/bin/hotline' run --format json --by ochiai")
    assert places(json.loads(report))[0] == "calc.py:3"
    page = project.shell(
        f"groff -man -ww -Tascii -P-cbou '{stage}/opt/share/man/man1/hotline.1' 2>&1"
    )
    assert "--shard I/N" in page and "hotline smv" in page and "warning:" not in page
    make("uninstall", f"DESTDIR={stage}", "PREFIX=/opt")
    assert not [path for path in stage.rglob("*") if not path.is_dir()]


SHELLS = {
    "bash": "source {}.bash; COMP_WORDS=(hotline {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1));"
    "_hotline hotline; printf '%s\\n' ${{COMPREPLY[@]}}",
    "zsh": "compadd() {{ print -l -- ${{(P)2}} }}; f() {{ source {}.zsh }};"
    "words=(hotline {}); CURRENT=$#words; f",
    "fish": "source {}.fish; complete -C 'hotline {}'",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_completion(project, shell):
    project.env["PATH"] = f"{ROOT}/build:{project.env['PATH']}"
    for typed, expected in [
        ("ex", "explain export"),
        ("smv pr", "predict"),
        ("run --sha", "--shard"),
        ("-C . rank --format s", "sarif"),
        ("--by ta", "tarantula"),
    ]:
        script = SHELLS[shell].format(ROOT / "completions/hotline", typed)
        done = subprocess.run(
            [shell, "-c", script], cwd=project.path, env=project.env, capture_output=True, text=True
        )
        assert done.stdout.split() == expected.split(), done.stderr


def test_vim_goes_to_the_first_suspect(max_project):
    report = max_project.hotline(
        "-C", "src", "rank", "--format", "quickfix", "--by", "ochiai"
    ).stdout
    max_project.write({"src/list": report})
    max_project.shell("cd src && vim -u NONE -es -c 'cfile list' -c '.w! shown' -c 'qa!' || true")
    assert (
        report.startswith("max.c:6:1: rank 1, ")
        and max_project.read("src/shown").strip() == "larger = a;"
    )


def test_the_config_file_gives_defaults(max_project):
    path = "../home/config/hotline/config"
    text = "# mine\r\n[Defaults]\r\nby = dstar3\r\n\r\nLevel=function \r\nno_mouse = yes\r\n"
    max_project.write({path: text.encode("utf-8-sig")}).ranker = []
    assert [max_project.rank()[key] for key in ("ranker", "level")] == ["dstar3", "function"]
    assert max_project.rank("--by", "op2")["ranker"] == "op2"
    for text, message in [
        ("[defaults]\n\nby = best", 'config:3: there is no ranker "best"'),
        ("[defaults]\nbuild = make", 'config:2: "build" cannot be set here'),
        ("[keys]\nHyper-x = n", "config:2: write a key as"),
        ("\n[colours]\na = b", "config:2: the sections are"),
    ]:
        assert message in max_project.write({path: text}).refusal("rank")
