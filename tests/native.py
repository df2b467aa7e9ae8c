"""Small C projects for the tests of `hotline run`."""

import json
import re
import shutil
import sqlite3

import pytest

CALC_H = """\
#ifdef __cplusplus
extern "C" {
#endif
int larger(int a, int b);
int twice(int a);
int risky(const char *how);
#ifdef __cplusplus
}
#endif
"""
CALC_C = """\
#include "calc.h"
#include <stdlib.h>
#include <string.h>

int larger(int a, int b) {
    if (b > a)
        return a; // wrong
    return a;
}

int twice(int a) {
    return 2 * a;
}

static int descend(int depth) {
    int below = descend(depth + 1); // overflows
    return below + 1; // never
}

static int read_at(volatile int *place) {
    int value = *place; // faults
    value++; // never
    return value; // never
}

int risky(const char *how) {
    int value = 0; // before
    if (!strcmp(how, "null"))
        value = read_at(NULL);
    else if (!strcmp(how, "abort"))
        abort();
    else if (!strcmp(how, "overflow"))
        value = descend(0);
    else if (!strcmp(how, "heap"))
        value = read_at((int *)malloc(4) + 2);
    else if (!strcmp(how, "hang"))
        for (volatile int spin = 1; spin;) value = 1;
    value += 2; // after
    return value; // after
}
"""
MAIN_C = """\
#include "../src/calc.h"
#include <stdlib.h>

int main(int count, char **words) {
    if (count == 2)
        return risky(words[1]) != 2;
    return larger(atoi(words[1]), atoi(words[2])) != atoi(words[3]);
}
"""
FILES = {"src/calc.h": CALC_H, "src/calc.c": CALC_C, "tests/main.c": MAIN_C}
IGNORED = "*.o\n*.gcno\n/prog\n/build/\n"


def marked(mark):
    """The places of calc.c's lines with that comment."""
    lines = enumerate(CALC_C.splitlines(), 1)
    return [f"src/calc.c:{n}" for n, text in lines if text.endswith(f"// {mark}")]


(WRONG,) = marked("wrong")


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)}")


def built(project, main="tests/main.c", compiler="cc", flags="", libraries=""):
    """Gives the project calc.c and a Makefile that builds ./prog with coverage."""
    rules = (
        f"CFLAGS = --coverage -O0 -g -w {flags}\n"
        f"prog: src/calc.o {re.sub(r'[.]c+$', '.o', main)}\n"
        f"\t{compiler} $(CFLAGS) $^ -o $@ {libraries}\n"
        f"%.o: %.c\n\t{compiler} -x c $(CFLAGS) -c $< -o $@\n"
        f"%.o: %.cc\n\t{compiler} $(CFLAGS) -c $< -o $@\n"
    )
    return project.write(FILES | {"Makefile": rules, ".gitignore": IGNORED}, age=60)


def run(project, *arguments):
    arguments = ["--format", "json", "--top", "0", *project.ranker, *arguments]
    return json.loads(project.hotline("run", *arguments).stdout)


def stored(project, column="verdict"):
    """A column of the last run, by test."""
    with sqlite3.connect(project.path / ".hotline/run.db") as database:
        return dict(database.execute(f"select name, {column} from runs"))


def first(report):
    top = report["elements"][0]
    return f"{top['file']}:{top['line']}"
