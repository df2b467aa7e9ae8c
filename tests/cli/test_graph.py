"""Each program's dependences are written out beside it, as FROM>TO, with :NAME for data, ? for
control and () for a call. Lines marked "unrun" have no code that coverage would count."""

import json
import re
import subprocess

import pytest

from tests.native import needs
from tests.support import lcov, places, tap

C = """\
int scale(struct box *box, int by) {
    int size = box->size;
    if (by > 1)
        size *= by;
    else // unrun
        size = 0;
    box->area = size;
    return size;
} // unrun
int total(struct box *box, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
        int size = scale(box, i);
        if (size < 0)
            break;
        sum += size;
    } // unrun
    return sum + box->area;
} // unrun
"""
C_EDGES = """1>2:box 1>3:by 1>4:by 2>4:size 3>4? 3>6? 1>7:box 4>7:size 6>7:size 4>8:size 6>8:size
    1>8? 10>11? 10>12:count 10>13:box 12>13:i 13>1() 8>13:scale 13>14:size 12>14? 14>15? 14>16?
    11>16:sum 13>16:size 11>18:sum 16>18:sum 7>18:area 10>18:box"""
PYTHON = """\
LIMIT = 3
def clamp(value):  # unrun
    if value > LIMIT:
        return LIMIT
    elif value < 0:
        value = 0
    else:  # unrun
        value += 1
    return value
def gather(self, items):  # unrun
    found = []
    for item in items:
        found.append(clamp(item))
    self.found = found
    return len(self.found)
"""
PYTHON_EDGES = """1>3:LIMIT 1>4:LIMIT 3>4? 3>5? 5>6? 5>8? 6>9:value 8>9:value 3>9? 13>3:value
    13>5:value 13>8:value 13>9:value 4>13:clamp 9>13:clamp 12>13:item 11>13:found 11>14:found
    13>14:found 14>15:found"""
JAVA = """\
class Counter { // unrun
    int add(int step) { // unrun
        this.count += step;
        int count = 1;
        return count;
    } // unrun
    int run(int[] steps) { // unrun
        int last = 0;
        for (int step : steps)
            last = add(step);
        return last + count;
    } // unrun
} // unrun
"""
JAVA_EDGES = "10>3:step 10>4() 10>5() 4>5:count 5>10:add 9>10:step 8>11:last 10>11:last 3>11:count"
GO = """\
package a // unrun
func (s *Stack) Push(n int) bool {
    s.top = n
    return n > 0
} // unrun
func Fill(s *Stack, all []int) int {
    kept, last := 0, 0
    for _, n := range all {
        if s.Push(n) {
            kept++
        } // unrun
        last = s.top
    } // unrun
    return kept + last
} // unrun
"""
GO_EDGES = """2>3:s 2>4:n 6>7? 6>8:all 6>9:s 8>9:n 9>2() 4>9:Push 9>10? 7>10:kept 8>12?
    6>12:s 3>12:top 7>14:kept 10>14:kept 7>14:last 12>14:last 6>14?"""
CPP = """\
int Shape::area(const Size &size) {
    int result = size.width;
    try { // unrun
        result = grow(result);
    } catch (Error &) { // unrun
        result = 0;
    } // unrun
    for (auto part : parts)
        result += part;
    return result;
} // unrun
"""
CPP_EDGES = """1>2:size 2>4:result 1>4? 1>6? 1>8? 8>9:part 4>9:result 6>9:result 4>10:result
    6>10:result 9>10:result 1>10?"""


def explain(project, *arguments):
    return json.loads(project.hotline("explain", "--format", "json", *arguments).stdout)


def covered(project, name, source, passing=(), extra=""):
    lines = [n for n, text in enumerate(source.splitlines(), 1) if "unrun" not in text]
    project.write({name: source}, age=60)
    coverage = lcov({"good": list(passing), "bad": lines}, name).replace(
        "TN:bad\n", f"TN:bad\n{extra}"
    )
    return project.write({"a.info": coverage, "a.tap": tap(["good"], ["bad"])})


def edges_of(graph):
    lines = [node["line"] for node in graph["nodes"]]
    marks = {"control": "?", "call": "()", "order": "~"}
    return {
        (lines[edge["from"]], lines[edge["to"]]): marks.get(edge["kind"], f":{edge['label']}")
        for edge in graph["edges"]
    }


@pytest.mark.parametrize(
    "name, source, written",
    [
        ("a.c", C, C_EDGES),
        ("a.py", PYTHON, PYTHON_EDGES),
        ("A.java", JAVA, JAVA_EDGES),
        ("a.go", GO, GO_EDGES),
        ("a.cc", CPP, CPP_EDGES),
    ],
    ids=["C", "Python", "Java", "Go", "C++"],
)
def test_dependences(project, name, source, written):
    expected = {(int(a), int(b)): mark for a, b, mark in re.findall(r"(\d+)>(\d+)(\S+)", written)}
    assert edges_of(explain(covered(project, name, source), "--size", 0)) == expected


def test_macros_errors_and_deep_nesting_are_survived(project):
    source = "int f(int a) {\n EACH(x, y) @ {\n int b = a;\n#if X\n return b;\n}\n"
    source += "int g() {\n" + "{(" * 3000 + "\n"
    assert edges_of(explain(covered(project, "a.c", source), "--size", 0))[3, 5] == ":b"


@pytest.mark.parametrize("taken", [0, 1])
def test_a_branch_not_taken_closes_an_edge(project, taken):
    source = "int f(int a) {\n int b = 0;\n if (a) b = 1;\n return b;\n}\n"
    branches = f"SF:a.c\nBRDA:3,0,0,{taken}\nBRDA:3,0,1,{1 - taken}\nend_of_record\n"
    edges = edges_of(explain(covered(project, "a.c", source, extra=branches), "--size", 0))
    assert ((3, 4) in edges, (2, 4) in edges) == (bool(taken), True)


def test_without_source_there_is_only_order(max_project):
    (max_project.path / "src/max.c").unlink()
    assert set(edges_of(explain(max_project)).values()) == {"~"}
    assert "only the order of lines" in max_project.hotline("explain").stdout


def test_the_subgraph_is_connected_and_carries_the_prediction(project):
    graph = explain(
        covered(project, "a.c", C, passing=[1, 2, 3, 6, 7, 8, 10, 11, 12, 13, 14, 16, 18])
    )
    assert len(graph["nodes"]) == 12 and {4, 15} <= {node["line"] for node in graph["nodes"]}
    for size in range(1, 12):
        assert any(max(edge["from"], edge["to"]) == size for edge in graph["edges"])
    assert graph["prediction"] > 0.5 > graph["prediction_without_edges"]


def test_one_line_or_one_test(project):
    covered(project, "a.c", C)
    assert (
        explain(project, "--at", "a.c:16", "--test", "bad", "--size", 3)["nodes"][0]["line"] == 16
    )
    assert "not a ranked line" in project.refusal("explain", "--at", "a.c:5")
    assert "These fail: bad" in project.refusal("explain", "--test", "good")


def test_the_slice_starts_where_the_trace_says(project):
    covered(project, "a.c", C).write({"a.tap": tap(["good"], ["bad"]) + "# /ci/a.c:7: failed\n"})
    report = project.rank("--by", "slice")
    inside = {e["line"] for e in report["elements"] if e["score"] > 1}
    assert {1, 2, 3, 4, 6, 7, 13} <= inside and not inside & {11, 16, 18}


@pytest.mark.parametrize("augmenter", ["none", "gan"])
@pytest.mark.parametrize("ranker", ["gat", "gefl", "slice"])
def test_graph_rankers(max_project, ranker, augmenter):
    assert places(max_project.rank("--by", ranker, "--augment", augmenter))[0] == "src/max.c:6"


@needs("dot")
def test_code_stays_text_in_dot(project):
    code = 'puts("a\\n\\"]; b &lt; \\\\N");'
    covered(project, "a.c", f"void f() {{\n {code}\n}}\n")
    dot = project.hotline("explain", "--format", "dot").stdout
    drawn = subprocess.run(["dot", "-Tjson"], input=dot, capture_output=True, text=True, check=True)
    nodes = json.loads(drawn.stdout)["objects"]
    assert code in [step.get("text") for node in nodes for step in node["_ldraw_"]]
