"""`hotline run` with Maven and with Go."""

import os

import pytest

from tests.native import first, needs, run, stored
from tests.support import ROOT, counts, runs

CALC_JAVA = """\
package shop;

public class Calc {
    static int[] rates = {2};

    public static int larger(int a, int b) {
        if (b > a)
            return a;
        return a;
    }

    public static int rate(int index) {
        int place = index;
        return rates[place];
    }

    public static void spin() {
        while (rates.length > 0) {
            Thread.yield();
        }
    }
}
"""
TESTS_JAVA = """package shop;
import {api}.*;
import static {api}.{asserts}.*;

public class CalcTest {{
    @Test public void first() {{ assertEquals(3, Calc.larger(3, 2)); }}
    @Test public void second() {{ assertEquals(3, Calc.larger(2, 3)); }}
    @Test public void breaks() {{ Calc.rate(1); }}
    @Test public void hangs() {{ Calc.spin(); }}
    @Test public void flakes() throws Exception {{
        assertFalse(new java.io.File("../once").createNewFile());
    }}
    @Test @{off} public void off() {{}}
}}
"""
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>{0}</groupId><artifactId>{1}</artifactId><version>{2}</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>{3}</version>
<configuration><argLine>-Xmx256m</argLine></configuration></plugin></plugins></build></project>
"""
JUNITS = {
    "4": (
        ("junit", "junit", "4.13.2", "2.22.2"),
        {"api": "org.junit", "asserts": "Assert", "off": "Ignore"},
    ),
    "5": (
        ("org.junit.jupiter", "junit-jupiter", "5.11.4", "3.5.2"),
        {"api": "org.junit.jupiter.api", "asserts": "Assertions", "off": "Disabled"},
    ),
}


@needs("mvn", "javac")
@pytest.mark.parametrize("version", JUNITS)
def test_maven(project, version):
    pom, words = JUNITS[version]
    path = "src/main/java/shop/Calc.java"
    project.env["XDG_CACHE_HOME"] = str(ROOT / "build/cache")
    project.write(
        {
            "pom.xml": POM.format(*pom),
            path: CALC_JAVA,
            "src/test/java/shop/CalcTest.java": TESTS_JAVA.format(**words),
        }
    )
    report = run(project, "--timeout", "2")
    found = counts(report)
    assert (runs(report), report["flaky"]) == ((1, 3, 1), ["shop.CalcTest#flakes"])
    assert [found[f"{path}:{n}"] for n in (4, 7, 8, 9, 13, 14, 19)] == [
        (3, 1),
        (1, 1),
        (1, 0),
        (0, 1),
        (1, 0),
        (1, 0),
        (1, 0),
    ]
    assert "expected" in stored(project, "output")["shop.CalcTest#second"]


@needs("go")
def test_go(project):
    source = """
        package calc

        func Larger(a, b int) int {
            if b > a {
                // A remark.
                return a
            }
            return a
        }

        func At(values []int) int {
            return values[1]
        }
    """
    tests = """
        package app

        import ("fmt"; "testing"; "example.com/shop/calc")

        func TestTable(t *testing.T) {
            for _, c := range [][]int{{3, 2, 3}, {2, 3, 3}} {
                t.Run(fmt.Sprint(c), func(t *testing.T) {
                    if calc.Larger(c[0], c[1]) != c[2] { t.Fail() }
                })
            }
        }
        func TestPanics(t *testing.T) { calc.At(nil) }
        func TestSkips(t *testing.T) { t.Skip() }
    """
    project.env.setdefault("GOCACHE", os.path.expanduser("~/.cache/go-build"))
    project.write(
        {
            "go.mod": "module example.com/shop\ngo 1.19\n",
            "calc/calc.go": source,
            "app/app_test.go": tests,
        },
        age=60,
    )
    report = run(project)
    assert stored(project) == {
        "TestPanics": "failed",
        "TestSkips": "skipped",
        "TestTable/[3_2_3]": "passed",
        "TestTable/[2_3_3]": "failed",
    }
    assert first(report) == "calc/calc.go:6"
    assert "calc/calc.go:5" not in counts(report)
    if project.shell("go env GOVERSION") >= "go1.21":
        assert counts(report)["calc/calc.go:12"] == (1, 0)
