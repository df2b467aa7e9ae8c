"""Input past the limits, and a repository from a stranger."""

import gzip
import os
import subprocess

import pytest

from tests.support import MAX_C, MAX_COVERAGE, ROOT, lcov, tap

HEAD = b"TN:t\nSF:a.c\nDA:1,1\n"
ESCAPE = "\x1b]0;owned\x07\x9b2J\u202e"


def bomb(start, piece, megabytes):
    return gzip.compress(start) + gzip.compress(piece * ((8 << 20) // len(piece))) * (
        megabytes // 8
    )


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("line.gz", lambda: bomb(HEAD, b"x", 4000), "longer than the limit"),
        ("blank.gz", lambda: bomb(HEAD, b"\n", 4000), "500 times its size"),
        ("same.gz", lambda: bomb(HEAD, b"DA:1,1\n", 4000), "500 times its size"),
        ("deep.xml", lambda: b"<testsuites>" + b"<testsuite>" * 100_000, "256"),
        ("far.info", lambda: HEAD + b"DA:4000000000,1\nend_of_record\n", "far.info:4"),
        ("long.smv.gz", lambda: bomb(b"MODULE main\n", b"VAR\n", 4000), "limit of 32 MiB"),
        (
            "wide.smv",
            lambda: b"MODULE main VAR a : array 0..99999999999 of boolean;",
            "more than 1000000",
        ),
    ],
)
def test_past_a_limit_it_refuses_within_two_gigabytes(project, name, make, message):
    project.write({name: make(), "r.tap": tap([], ["t"])})
    command = ["prlimit", f"--as={2 << 30}", ROOT / "build/hotline", "rank", name, "r.tap"]
    done = subprocess.run(
        command, cwd=project.path, env=project.env, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1 and name in done.stderr and message in done.stderr, done.stderr


def test_a_strangers_repository_runs_nothing_and_shows_only_itself(project, tmp_path):
    trap = f"touch {tmp_path}/sprung"
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.c").write_text("int SECRET;\n" * 12)
    odd = f"$({trap.replace('/', '_')}){ESCAPE}.c"
    paths = [
        odd,
        "link.c",
        "folder/secret.c",
        "../outside/secret.c",
        f"{tmp_path}/outside/secret.c",
    ]
    names = {name: name + ESCAPE for name in MAX_COVERAGE}
    coverage = {names[name]: dict.fromkeys(paths, lines) for name, lines in MAX_COVERAGE.items()}
    project.write(
        {
            odd: MAX_C.replace("larger = a", f"larger = a /* {ESCAPE} */"),
            "lcov.info": lcov(coverage),
            "r.tap": tap([names["a_larger"], names["doubles"]], [names["b_larger"]]),
            ".gitattributes": "* filter=x diff=x\n",
            "Makefile": f"$(shell {trap})\n",
        }
    )
    for link, target in [
        ("link.c", "outside/secret.c"),
        ("folder", "outside"),
        (".hotline", "outside"),
    ]:
        (project.path / link).symlink_to(tmp_path / target)
    project.commit(ESCAPE)
    for key in (
        "core.fsmonitor",
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
        "core.pager",
    ):
        project.shell(f"git config {key} '{trap}'")
    reports = [
        ["rank", "--top", "0", "--format", f]
        for f in ("text", "json", "csv", "sarif", "gdb", "quickfix")
    ]
    for arguments in [*reports, ["explain"], ["explain", "--format", "dot"], ["commits"]]:
        done = project.hotline(*arguments)
        assert done.stdout and not any(
            text in done.stdout + done.stderr for text in ["SECRET", *"\x1b\x07\x9b\u202e"]
        ), arguments
    assert "link" in project.refusal("rank", "--include", "*.c", "--save")
    assert "link" in project.refusal("smv", "dataset", "--generated", "1")
    assert not (tmp_path / "sprung").exists() and os.listdir(tmp_path / "outside") == ["secret.c"]
