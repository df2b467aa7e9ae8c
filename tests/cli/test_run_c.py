"""`hotline run` with C and C++ build systems, frameworks and harnesses."""

import pytest

from tests.native import FILES, WRONG, built, first, marked, needs, run, stored
from tests.support import counts, runs

CMAKE = """
    cmake_minimum_required(VERSION 3.20)
    project(calc C)
    enable_testing()
    add_library(calc SHARED src/calc.c)
    add_executable(prog tests/main.c)
    target_link_libraries(prog calc)
    add_test(NAME first COMMAND prog 3 2 3)
    add_test(NAME second COMMAND prog 2 3 3)
"""
CTEST_PROPERTIES = """
    option(MORE "" OFF)
    if(MORE)
      add_test(NAME up COMMAND sh -c "./prog fine; touch server")
      add_test(NAME down COMMAND rm server)
      set_tests_properties(up PROPERTIES FIXTURES_SETUP server)
      set_tests_properties(down PROPERTIES FIXTURES_CLEANUP server)
      foreach(n 1 2 3)
        add_test(NAME user${n} COMMAND sh -c
          "test -e server && mkdir lock && sleep 0.1 && rmdir lock && ./prog $N 0 ${n}")
        set_tests_properties(user${n} PROPERTIES
          FIXTURES_REQUIRED server RESOURCE_LOCK lock ENVIRONMENT N=${n})
      endforeach()
      add_test(NAME inverted COMMAND prog 1 0 0)
      add_test(NAME silent COMMAND prog fine)
      add_test(NAME off COMMAND prog null)
      add_test(NAME absent COMMAND no-such-program)
      set_tests_properties(inverted PROPERTIES WILL_FAIL ON)
      set_tests_properties(silent PROPERTIES PASS_REGULAR_EXPRESSION hello)
      set_tests_properties(off PROPERTIES DISABLED ON)
    endif()
"""


@needs("cmake")
def test_ctest_from_a_fresh_clone(project):
    report = run(project.write(FILES | {"CMakeLists.txt": CMAKE}).commit())
    assert (runs(report), first(report)) == ((1, 1, 0), WRONG)
    assert project.shell("git status --short") == ""


@needs("cmake")
def test_ctest_copies_the_options_and_honours_properties(project):
    project.write(FILES | {"CMakeLists.txt": CMAKE + CTEST_PROPERTIES[1:]})
    project.shell("cmake -B build -DMORE=ON -DCMAKE_BUILD_TYPE=Release")
    report = run(project, "-j", "4")
    others = {"second": "failed", "silent": "failed", "off": "skipped", "absent": "unknown"}
    assert {name: v for name, v in stored(project).items() if v != "passed"} == others
    assert (report["flaky"], counts(report)[WRONG]) == ([], (1, 0))
    assert project.shell("find build -name '*.gc*'") == ""
    run(project, "--", "ctest", "--test-dir", "build", "-R", "user2")
    assert set(stored(project)) == {"up", "user2", "down"}


@needs("meson", "ninja")
def test_meson(project):
    build = """
        project('calc', 'c')
        prog = executable('prog', 'src/calc.c', 'tests/main.c')
        test('first', prog, args: ['3', '2', get_option('expected')])
        test('second', prog, args: ['2', '3', '3'], suite: 'red')
        test('inverted', prog, args: ['1', '0', '0'], should_fail: true)
        test('skips', find_program('sh'), args: ['-c', 'exit 77'])
    """
    option = "option('expected', type: 'string', value: '0')\n"
    project.write(FILES | {"meson.build": build, "meson_options.txt": option})
    project.shell("meson setup build -Dexpected=3 --buildtype release")
    report = run(project)
    assert (runs(report), first(report)) == ((2, 1, 1), WRONG)
    assert runs(run(project, "--", "meson", "test", "-C", "build", "--suite", "red")) == (0, 1, 0)


@needs("automake", "autoreconf")
def test_automake(project):
    scripts = {
        f"{name}.sh": f"./prog {words}\n"
        for name, words in [("a", "3 2 3"), ("b", "2 3 3"), ("c", "1 0 0")]
    }
    configure = (
        "AC_INIT(calc, 1)\nAM_INIT_AUTOMAKE(foreign subdir-objects)\n"
        "AC_PROG_CC\nAC_CONFIG_FILES(Makefile)\nAC_OUTPUT\n"
    )
    rules = (
        "check_PROGRAMS = prog\nprog_SOURCES = src/calc.c tests/main.c\n"
        "TESTS = a.sh b.sh c.sh\nXFAIL_TESTS = c.sh\nLOG_COMPILER = sh\n"
    )
    project.write(FILES | scripts | {"configure.ac": configure, "Makefile.am": rules})
    assert "./configure CFLAGS=" in project.refusal("run")
    project.shell("autoreconf -i && ./configure CFLAGS='--coverage -O0 -g'")
    assert first(run(project)) == WRONG
    assert stored(project) == {"a.sh": "passed", "b.sh": "failed", "c.sh": "skipped"}


FRAMEWORKS = {
    "gtest": (
        """#include <gtest/gtest.h>
        TEST(Calc, First) { EXPECT_EQ(larger(3, 2), 3); }
        TEST(Calc, Second) { EXPECT_EQ(larger(2, 3), 3); }
        TEST(Calc, Crashes) { risky("null"); }
        TEST(Calc, DISABLED_Off) {}
        struct Twice : testing::TestWithParam<int> {};
        TEST_P(Twice, Doubles) { EXPECT_EQ(twice(GetParam()), 2 * GetParam()); }
        INSTANTIATE_TEST_SUITE_P(Small, Twice, testing::Values(1));""",
        "-lgtest_main -lgtest -pthread",
    ),
    "catch2": (
        """#include <catch2/catch.hpp>
        TEST_CASE("first, [of] *all*") { CHECK(larger(3, 2) == 3); }
        TEST_CASE("second") { CHECK(larger(2, 3) == 3); }
        TEST_CASE("crashes") { risky("null"); }
        TEST_CASE("#1 doubles") { CHECK(twice(1) == 2); }""",
        "-lCatch2WithMain",
    ),
    "doctest": (
        """#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
        #include <doctest/doctest.h>
        TEST_CASE("first, [of] *all*") { CHECK(larger(3, 2) == 3); }
        TEST_CASE("second") { CHECK(larger(2, 3) == 3); }
        TEST_CASE("crashes") { risky("null"); }
        TEST_CASE("doubles") { CHECK(twice(1) == 2); }""",
        "",
    ),
}


@needs("g++")
@pytest.mark.parametrize("name", FRAMEWORKS)
def test_a_framework_runs_a_process_for_each_test(project, name):
    source, libraries = FRAMEWORKS[name]
    built(project, "tests/all.cc", "g++", libraries=libraries)
    project.write({"tests/all.cc": f'#include "../src/calc.h"\n{source}\n'})
    report = run(project, "--", "./prog")
    found = counts(report)
    assert runs(report) == (2, 2, name == "gtest")
    assert [found[p] for p in [WRONG, *marked("faults"), *marked("after")]] == [
        (1, 0),
        (1, 0),
        (0, 0),
        (0, 0),
    ]


def test_cmocka_cases_survive_a_fault(project):
    source = """
        #include <setjmp.h>
        #include <stdarg.h>
        #include <stddef.h>
        #include <cmocka.h>
        #include "../src/calc.h"
        static void first(void **state) { assert_int_equal(larger(3, 2), 3); }
        static void second(void **state) { assert_int_equal(larger(2, 3), 3); }
        static void crashes(void **state) { risky("null"); }
        static void doubles(void **state) { assert_int_equal(twice(1), 2); }
        int main(void) {
            const struct CMUnitTest all[] = {cmocka_unit_test(first), cmocka_unit_test(second),
                cmocka_unit_test(crashes), cmocka_unit_test(doubles)};
            return cmocka_run_group_tests(all, NULL, NULL);
        }
    """
    built(project, "tests/all.c", libraries="-lcmocka").write({"tests/all.c": source})
    found = counts(run(project, "--", "./prog"))
    assert stored(project) == {
        "first": "passed",
        "second": "failed",
        "crashes": "failed",
        "doubles": "passed",
    }
    assert [found[p] for p in [WRONG, *marked("faults"), *marked("after")]] == [
        (1, 0),
        (1, 0),
        (0, 0),
        (0, 0),
    ]
    assert "0x2 != 0x3" in stored(project, "output")["second"]


def harness(project, passed, failed, plan="", last='risky("fine")'):
    source = f"""
        #include <stdio.h>
        #include "../src/calc.h"
        #define CASE(name, check) printf((check) ? "{passed}\\n" : "{failed}\\n", name)
        int main(void) {{
            printf("{plan}");
            CASE("first", larger(3, 2) == 3);
            CASE("second", larger(2, 3) == 3);
            CASE("third", {last});
            CASE("fourth", twice(1) == 2);
            return 1;
        }}
    """
    return built(project, "tests/all.c").write({"tests/all.c": source})


@pytest.mark.parametrize(
    ("passed", "failed", "options"),
    [
        ("ok - %s", "not ok - %s", []),
        ("all.c:1:%s:PASS", "all.c:2:%s:FAIL: Expected 3", []),
        ("PASS %s:  (1 ticks)", "FAIL %s: 3 != 2 (all.c:2)", []),
        (
            "\\033[32m%s is good\\033[0m",
            "%s is bad",
            ["--pass", "(.*) is good", "--fail", "(.*) is bad"],
        ),
    ],
)
def test_result_lines_split_a_program(project, passed, failed, options):
    report = run(harness(project, passed, failed), *options, "--", "./prog")
    assert stored(project) == {
        "first": "passed",
        "second": "failed",
        "third": "passed",
        "fourth": "passed",
    }
    assert (first(report), counts(report)[WRONG]) == (WRONG, (1, 0))


def test_a_crash_names_its_case_and_make_carries_on(project):
    harness(project, "ok - %s", "not ok - %s", plan="1..4\\n", last='risky("null")')
    project.shell("printf 'check: prog\\n\\t./prog\\n\\t./prog\\n' >>Makefile")
    report = run(project)
    assert runs(report) == (2, 4, 0)
    assert "case 3 ended its program, so 1 case was never reached." in report["warnings"]
    assert [counts(report)[p] for p in marked("faults") + marked("after")] == [
        (2, 0),
        (0, 0),
        (0, 0),
    ]


def test_each_plain_program_of_a_target_is_a_test(project):
    built(project).shell("printf 'test: prog\\n\\t./prog 3 2 3\\n\\t./prog 2 3 3\\n' >>Makefile")
    assert first(run(project)) == WRONG
    assert stored(project) == {"./prog 3 2 3": "passed", "./prog 2 3 3": "failed"}
