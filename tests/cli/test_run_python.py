"""`hotline run` with pytest."""

import pytest

from tests.native import first, run, stored
from tests.support import counts, runs

SHOP = """\
import functools
import os

RATE = 2
UNUSED = 3


def price(amount):
    if amount < 0:
        return amount  # wrong
    return amount


def taxed(amount):
    return amount * RATE


@functools.cache
def table():
    return {"a": 1}  # cached


def stock():
    return []  # shared


def spin():
    while True:
        pass


def die():
    os.abort()  # dies


if __name__ == "__main__":
    print("usage")  # child
"""
PRICES = """
    import pytest, shop

    @pytest.mark.parametrize("amount, due", [(1, 1), (-1, 0), (2, 2)], ids=["a b", "c::d", "é"])
    def test_price(amount, due):
        assert shop.price(amount) == due

    @pytest.mark.xfail
    def test_known():
        assert False
"""


def place(ending):
    return next(f"shop.py:{n}" for n, t in enumerate(SHOP.splitlines(), 1) if t.endswith(ending))


def shop(project, tests):
    return project.write({"shop.py": SHOP, "tests/test_shop.py": tests}, age=60).commit()


@pytest.mark.parametrize(
    "options", ["", "-x", "-n 2", "--cov=shop", "-n 2 --cov --cov-fail-under=100"]
)
def test_ids_and_the_projects_own_options(project, options):
    project.env["COVERAGE_CORE"] = "sysmon"
    report = run(shop(project.write({"pytest.ini": f"[pytest]\naddopts = {options}\n"}), PRICES))
    assert (runs(report), first(report)) == ((2, 1, 1), place("wrong"))
    assert "assert -1 == 0" in stored(project, "output")["tests/test_shop.py::test_price[c::d]"]
    assert project.shell("git status --short") == ""


def test_code_that_plain_contexts_miss_reaches_the_ranking(project):
    tests = """
        import subprocess, sys, pytest, shop

        @pytest.fixture(scope="session")
        def stock():
            return shop.stock()

        def test_warms_up(stock):
            assert shop.table() and stock is not None
        def test_cached():
            assert shop.table()["a"] == 2
        def test_shared(stock):
            assert stock
        def test_constant():
            assert shop.taxed(1) == 3
        def test_child():
            assert subprocess.check_output([sys.executable, "shop.py"]) == b""
    """
    found = counts(run(shop(project, tests)))
    assert [found[place(p)] for p in ("cached", "shared", "child")] == [(1, 1), (1, 1), (1, 0)]
    # The child program runs the whole module.
    assert [found[place(p)] for p in ("RATE = 2", "UNUSED = 3")] == [(2, 0), (1, 0)]


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_hangs_crashes_flakes_and_collection_errors(project, options):
    tests = """
        import os, shop

        def test_hangs():
            shop.spin()
        def test_dies():
            shop.die()
        def test_flaky():
            existed = os.path.exists("../once")
            open("../once", "w").close()
            assert existed
        def test_last():
            assert shop.price(1) == 1
    """
    shop(project.write({"tests/test_broken.py": "import absent\n"}), tests)
    report = run(project, "--timeout", "1.5", "--", "python", "-m", "pytest", *options)
    assert (runs(report), report["flaky"]) == ((1, 2, 0), ["tests/test_shop.py::test_flaky"])
    assert [counts(report)[place(p)] for p in ("while True:", "dies")] == [(1, 0), (1, 0)]
    assert "could not run (1): tests/test_broken.py" in str(report["warnings"])
    assert "in spin" in stored(project, "output")["tests/test_shop.py::test_hangs"]


def test_shards_and_failing_tests_only(project):
    whole = run(shop(project, PRICES))
    assert counts(run(project, "--failed")) == counts(whole)
    for shard in ("1/2", "2/2"):
        project.hotline("run", "--shard", shard)
    assert project.rank() == whole
