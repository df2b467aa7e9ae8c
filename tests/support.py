"""What the command line and screen tests share."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOTLINE = os.environ.get("HOTLINE", str(ROOT / "build/checked/hotline"))
CORPUS = Path(os.environ.get("HOTLINE_CORPUS", ROOT.parent / "shared/corpus"))
STRESS = bool(os.environ.get("HOTLINE_STRESS"))

MAX_C = """\
// The larger of two numbers.
int max(int a, int b) {
    int larger = a;

    if (b > a)
        larger = a;
    return larger;
}

int twice(int a) {
    return 2 * a;
}
"""
MAX_COVERAGE = {"b_larger": [2, 3, 5, 6, 7], "a_larger": [2, 3, 5, 7], "doubles": [10, 11]}


def lcov(tests, path="src/max.c"):
    """A tracefile from each test's lines: a list for `path`, or lists by path."""
    text = ""
    for name, files in tests.items():
        text += f"TN:{name}\n"
        for file, lines in (files if isinstance(files, dict) else {path: files}).items():
            text += f"SF:{file}\n" + "".join(f"DA:{n},1\n" for n in lines) + "end_of_record\n"
    return text


def tap(passed, failed):
    rows = [("ok", name) for name in passed] + [("not ok", name) for name in failed]
    lines = [f"{verdict} {n} - {name}\n" for n, (verdict, name) in enumerate(rows, 1)]
    return f"1..{len(rows)}\n" + "".join(lines)


def places(report):
    return [f"{e['file']}:{e['line']}" for e in report["elements"]]


def counts(report):
    """ef and ep by place."""
    return {f"{e['file']}:{e['line']}": (e["ef"], e["ep"]) for e in report["elements"]}


def runs(report):
    return tuple(report["runs"][verdict] for verdict in ("passed", "failed", "skipped"))


class Project:
    """A folder to run Hotline in, with a home of its own for settings."""

    def __init__(self, path, home):
        self.path = path
        # Most tests are about something other than the weights of the default ranker.
        self.ranker = ["--by", "ochiai"]
        path.mkdir(parents=True, exist_ok=True)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST_", "TMUX"))}
        self.env.pop("NO_COLOR", None)
        self.env |= {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "LC_ALL": "C.UTF-8",
            "XDG_CONFIG_HOME": f"{home}/config",
            "XDG_CACHE_HOME": f"{home}/cache",
            "XDG_STATE_HOME": f"{home}/state",
            "GIT_CONFIG_GLOBAL": "/dev/null",
            "G_SLICE": "always-malloc",
            "G_DEBUG": "fatal-warnings",
            "ASAN_OPTIONS": "exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99",
        }

    def write(self, files, age=0):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = (
                    textwrap.dedent(content[1:]) if content[:2] == "\n " else content
                ).encode()
            path.write_bytes(content)
            if age:
                os.utime(path, (time.time() - age,) * 2)
        return self

    def read(self, name):
        return (self.path / name).read_text()

    def shell(self, command, check=True):
        done = subprocess.run(
            command, shell=True, cwd=self.path, env=self.env, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, subject="Add the code"):
        who = "-c user.name=Sample -c user.email=sample@example.invalid"
        self.shell(f"git init -q -b main && git add -A && git {who} commit -q -m '{subject}'")
        return self

    def hotline(self, *arguments, status=0, **options):
        done = subprocess.run(
            [HOTLINE, *map(str, arguments)],
            cwd=self.path,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=300,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def rank(self, *arguments):
        arguments = ["--format", "json", "--top", "0", *self.ranker, *arguments]
        return json.loads(self.hotline("rank", *arguments).stdout)

    def refusal(self, *arguments, status=1):
        done = self.hotline(*arguments, status=status)
        assert done.stdout == ""
        return done.stderr
