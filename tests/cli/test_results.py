import pytest

from tests.support import counts, lcov, runs, tap


def rank(project, names, results):
    """Test number n covers line n alone."""
    coverage = "".join(lcov({name: [line]}, "a.c") for line, name in enumerate(names, 1))
    return project.write({"c": coverage, "r": results}).rank("c", "r")


def suite(*cases):
    return (
        f'<?xml version="1.0"?>\n<testsuites><testsuite>{"".join(cases)}</testsuite></testsuites>'
    )


def case(owner, name, inside="", attributes=""):
    return f'<testcase classname="{owner}" name="{name}" {attributes}>{inside}</testcase>'


@pytest.mark.parametrize(
    ("pattern", "owner", "name"),
    [
        ("tests/test_a.py::TestX::test_y[{}]", "tests.test_a.TestX", "test_y[{}]"),
        ("tests_test_a_py__TestX__test_y_{}_", "tests.test_a.TestX", "test_y[{}]"),
        ("org.x.FooTest#adds[{}]", "org.x.FooTest", "adds[{}]"),
        ("Inst_Suite_Case_{}", "Inst/Suite", "Case/{}"),
        ("case_{}", "org.x.FooTest", "case_{}"),
        ("cart_adds_{}", "cart adds {}", "cart adds {}"),
        ("a_b_{}", "", "a&amp;b {}"),
    ],
)
def test_names_match_across_spellings(project, pattern, owner, name):
    arguments = {"1": "", "-1": "<failure/>", "11": ""}
    names = [pattern.format(a if "[" in pattern else a.replace("-", "_")) for a in arguments]
    cases = [case(owner.format(a), name.format(a), inside) for a, inside in arguments.items()]
    report = rank(project, names, suite(*cases))
    assert counts(report) == {"a.c:2": (1, 0), "a.c:1": (0, 1), "a.c:3": (0, 1)}
    assert report["warnings"] == []


def test_names_that_lcov_made_alike_are_reported_and_left_out(project):
    report = rank(project, ["a_b", "a_b", "c", "d"], tap(["a_b", "c"], ["a-b", "d"]))
    assert runs(report) == (1, 1, 0)
    assert "ambiguous" in report["warnings"][0] and "a_b" in report["warnings"][0]


def test_a_context_for_all_parameters_fails_if_any_does(project):
    cases = case("m", "t[1]"), case("m", "t[2]", "<error/>"), case("m", "u")
    report = rank(project, ["m.t", "m.u"], suite(*cases))
    assert counts(report) == {"a.c:1": (1, 0), "a.c:2": (0, 1)}
    assert "several tests share" in report["warnings"][0]


def test_unmatched_names_on_both_sides_are_reported(project):
    report = rank(project, ["a", "b", "orphan"], tap(["a"], ["b", "crashed"]))
    assert runs(report) == (1, 1, 0)
    assert "orphan" in report["warnings"][0] and "crashed" in report["warnings"][1]


def test_junit_skips_and_reruns(project):
    results = suite(
        case("S", "a", "<failure/><rerunFailure/>"),
        case("S", "b", "<skipped/>"),
        case("S", "c", attributes='status="notrun" result="suppressed"'),
        case("S", "d", attributes='status="disabled"'),
        case("S", "e", "<flakyFailure><stackTrace>x</stackTrace></flakyFailure>"),
        case("S", "f", "<failure/>"),
        case("S", "f"),
        case("S", "g", attributes='status="fail"'),
    )
    report = rank(project, "abcdefg", results)
    assert (runs(report), report["flaky"]) == ((2, 2, 3), ["S.e", "S.f"])


def test_junit_with_control_bytes_keeps_the_text(project):
    failure = '<failure message="a &#27;[31m&lt; b">\x1b[1mboom\x00 BYTE &#0;</failure>'
    results = suite(case("S", "a", failure), case("S", "b")).encode().replace(b"BYTE", b"\xff")
    assert runs(rank(project, "ab", results)) == (1, 1, 0)
    project.hotline("export", "c", "r", "--to", "lcov", "--out", "out")
    assert "# a < b\n# boom\ufffd \ufffd \ufffd\n" in project.read("out/results.tap")


@pytest.mark.parametrize(
    "results",
    [
        suite(case("S", "a"), case("S", "b"))[:-30],
        "<testsuite>" + "<a>" * 5000,
        '<!DOCTYPE t [<!ENTITY e SYSTEM "c">]><testsuite><testcase name="&e;"/></testsuite>',
    ],
    ids=["cut off", "deep", "entity"],
)
def test_bad_xml_is_refused(project, results):
    project.write({"c": lcov({"a": [1], "b": [2]}), "r": results})
    assert "the XML is cut off or malformed" in project.refusal("c", "r")


def test_tap_directives_subtests_and_yaml(project):
    results = """
        TAP version 14
        ok 1 - a # SKIP no network
        not ok 2 - b # todo later
        not ok 3 - c \\# d
          ---
          output: |
            ok 9 - quoted
          ...
            ok 1 - e
            not ok 2 - f
            1..2
        not ok 4 - group
        ok 5
        1..6
        """
    report = rank(project, ["a", "b", "c___d", "e", "group > f", "5"], results)
    assert runs(report) == (2, 2, 2)
    assert [place for place, (ef, _) in counts(report).items() if ef] == ["a.c:3", "a.c:5"]
    assert len(report["warnings"]) == 1 and "plans 6 tests but reports 5" in report["warnings"][0]


def test_traces_alone_name_the_failing_tests(project):
    report = rank(
        project, ["x.T#a", "x.T#b"], "--- x.T::b\njava.lang.Error\n\tat x.T.b(T.java:3)\n"
    )
    assert counts(report) == {"a.c:2": (1, 0), "a.c:1": (0, 1)}


def test_no_failing_test_says_so(project):
    report = rank(project, "ab", tap("ab", []))
    assert report["elements"] == [] and "no failing test" in report["warnings"][0]
