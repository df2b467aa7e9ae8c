import json
import socket
import tempfile

import pytest

from tests.native import needs

pytestmark = needs("bwrap")

CLAMP_C = """\
#include "clamp.h"
int clamp(int n, int most) {
    static const int floors[] = {0, 1};
    const int *floor = floors + 0;
    long distance = floor - floors;
    int result = n + (int)distance;
    if (n > most + 1) /* wrong */
        result = most;
    switch (result) {
    case 1000:
        return 0;
    }
    return result;
}
"""
MAIN_C = """\
#include "../clamp.h"
#include <stdlib.h>
int main(int count, char **words) {
    return count != 4 || clamp(atoi(words[1]), atoi(words[2])) != atoi(words[3]);
}
"""
CLAMP_PY = '''\
def clamp(n, most, *, name=f"{1 + 1}"):
    """Keeps n within bounds."""
    label = name or "n"; kept = [k for k in (n,) if k is not None]
    result = kept[0] if label else 0
    if n > most + 1 and label:  # wrong
        result = most
    return result
'''
CASES = [(1, 5, 1), (5, 5, 5), (9, 5, 5), (7, 5, 5), (6, 5, 5)]


def c_project(project, compiler="cc -std=c89", wrapper=""):
    flags = "--coverage -O0 -Wall -Wextra -pedantic -Werror"
    files = {
        "clamp.c": CLAMP_C,
        "clamp.h": "int clamp(int n, int most);\n",
        "tests/main.c": MAIN_C,
        "Makefile": f"CFLAGS = {flags}\nprog: clamp.c tests/main.c\n"
        f"\t{compiler} $(CFLAGS) $^ -o $@\n",
        "cases": "".join(f"{wrapper}./prog {n} {most} {kept}\n" for n, most, kept in CASES),
    }
    project.ranker = []
    project.write(files, age=60).commit().hotline("run", "--each", "cases")
    return project


def probe(project, *arguments):
    return json.loads(project.hotline("probe", "--format", "json", *arguments).stdout)["elements"][
        0
    ]


def snapshot(project):
    files = (path for path in project.path.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != "store.db"}


@pytest.mark.parametrize("compiler", ["cc -std=c89", "clang", "c++ -x c++"])
def test_a_cure_puts_its_line_first_and_nothing_else_changes(project, compiler):
    before = snapshot(c_project(project, compiler))
    first = probe(project)
    assert first["line"] == 7 and "breaks none of 4 others" in " ".join(first["reasons"])
    assert snapshot(project) == before
    assert project.rank()["elements"][0] == first


def test_unconfined_leaves_the_tree_alone_too(project):
    before = snapshot(c_project(project))
    assert "  + if (n >= most + 1)" in project.hotline("probe", "--unconfined").stdout
    assert snapshot(project) == before


def test_python(project):
    tests = f"""\
import pytest
from clamp import clamp
@pytest.mark.parametrize("n, most, kept", {CASES})
def test_clamp(n, most, kept):
    assert clamp(n, most) == kept
"""
    project.write({"clamp.py": CLAMP_PY, "test_clamp.py": tests}, age=60).commit().hotline("run")
    first = probe(project)
    assert first["line"] == 5 and "makes the failing test pass and breaks none" in " ".join(
        first["reasons"]
    )


def test_the_sandbox_hides_files_sockets_and_secrets(project):
    with tempfile.TemporaryDirectory() as outside, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{outside}/socket")
        project.env["API_TOKEN"] = "secret"
        sees_nothing = f'test ! -e {outside}/socket && test -z "$API_TOKEN" && ! touch /usr/probed'
        confined = f'if test -n "$HOTLINE_SWITCHES"; then {sees_nothing} || exit 1; fi; '
        assert probe(c_project(project, wrapper=confined))["line"] == 7
        assert "failed with status 1" in project.refusal(
            "probe", "--build", f"ls -d {outside} >/dev/null || exit 1"
        )


def test_other_verdicts_in_the_copy_are_refused(project):
    c_project(project, wrapper='test -z "$HOTLINE_SWITCHES" && ')
    assert "fails in the copy, unchanged" in project.refusal("probe")


def test_without_a_sandbox_it_refuses(project):
    c_project(project).write({"bin/bwrap": "#!/bin/sh\necho no namespaces; exit 1\n"})
    (project.path / "bin/bwrap").chmod(0o755)
    project.env["PATH"] = f"{project.path}/bin:{project.env['PATH']}"
    assert "no namespaces" in (refusal := project.refusal("probe")) and "--unconfined" in refusal


def test_it_needs_a_fresh_run_of_the_users_own(project, max_project):
    assert "Start with `hotline run`" in max_project.refusal("probe")
    c_project(project).write({"clamp.c": "\n" + CLAMP_C})
    assert "clamp.c: has changed since the tests ran" in project.refusal("probe")
