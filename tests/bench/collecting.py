"""From a red suite to a ranking. The Python and Java suites are real packages from their
registries, each with one line made wrong."""

import os
import subprocess
import sys
import tarfile
import zipfile

from tests.bench.measure import HOTLINE, medians, prepared, show

RUN = [HOTLINE, "run", "--by", "ochiai"]
C_TESTS = 400
GZOLTAR = "com.gzoltar:com.gzoltar.cli:1.7.3:jar:jar-with-dependencies"
JAVA_LIBRARIES = [
    "junit:junit:4.13.2",
    "org.bitstrings.test:junit-clptr:1.2.2",
    "commons-beanutils:commons-beanutils:1.9.4",
    "commons-digester:commons-digester:2.1",
    "commons-logging:commons-logging:1.2",
    "commons-collections:commons-collections:3.2.2",
    "org.apache.commons:commons-csv:1.6",
]


def shell(command, folder):
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)


def make_wrong(path, right, wrong):
    text = path.read_text("latin-1")
    assert right in text, f"{path} has no {right}"
    path.write_text(text.replace(right, wrong, 1), "latin-1")


def write_c_project(folder):
    """20 objects of 500 measured lines. Every test enters every object."""
    for unit in range(20):
        steps = "".join(f"    if (n % {k + 2} == 0)\n        n += {k};\n" for k in range(9))
        functions = (f"static int f{k}(int n) {{\n{steps}    return n;\n}}\n" for k in range(25))
        calls = " ".join(f"if (n % 3 == {k % 3}) f{k}(n);" for k in range(25))
        (folder / f"u{unit}.c").write_text(f"{''.join(functions)}void u{unit}(int n) {{{calls}}}\n")
    calls = "".join(f"void u{unit}(int); u{unit}(n);\n" for unit in range(20))
    (folder / "main.c").write_text(
        "#include <stdlib.h>\n"
        f"int main(int c, char **v) {{ int n = atoi(v[1]);\n{calls}return n == 7; }}\n"
    )
    shell("cc --coverage -O0 -g *.c -o tests", folder)
    (folder / "tests.txt").write_text("".join(f"./tests {n}\n" for n in range(C_TESTS)))
    (folder / ".gitignore").write_text("*.gcda\n")


def c():
    folder = prepared("c", write_c_project)
    plain = 'while read -r test; do sh -c "$test"; done <tests.txt; true'
    ours, bare, gcov = medians(
        [
            [*RUN, "-j", "1", "--build", "true", "--each", "tests.txt"],
            ["sh", "-c", plain],
            ["sh", "-c", "gcov --json-format --stdout *.gcda"],
        ],
        folder,
        rounds=5,
    )
    note = f"the test itself takes {bare / C_TESTS * 1000:.1f} ms"
    show("added to each test, 10,000 lines", (ours - bare) / C_TESTS, "gcov", gcov, note)


def write_python_project(folder):
    shell(f"{sys.executable} -m venv .venv", folder)
    shell(".venv/bin/pip download --no-deps --no-binary humanize humanize==4.12.3", folder)
    with tarfile.open(folder / "humanize-4.12.3.tar.gz") as archive:
        archive.extractall(folder)
    shell("mv humanize-4.12.3/* . && .venv/bin/pip install -e . freezegun fauxpy==0.7.0", folder)
    make_wrong(folder / "src/humanize/number.py", "in (11, 12, 13)", "in (11, 12)")
    (folder / ".gitignore").write_text(".venv\n")


def python():
    folder = prepared("humanize/project", write_python_project)
    pytest = [".venv/bin/python", "-m", "pytest", "tests"]
    ours, fauxpy, plain = medians(
        [[*RUN, "--", *pytest], [*pytest, "--src", "src/humanize"], pytest],
        folder,
        rounds=3,
        statuses=(0, 1),
    )
    show("humanize", ours, "FauxPy", fauxpy, f"pytest alone {plain:.1f} s")


def write_java_project(folder):
    def get(artifact):
        shell(f"mvn -B dependency:copy -Dartifact={artifact} -DoutputDirectory=jars", folder)

    get(GZOLTAR)
    for kind, place in {"sources": "main", "test-sources": "test"}.items():
        get(f"commons-validator:commons-validator:1.7:jar:{kind}")
        with zipfile.ZipFile(folder / f"jars/commons-validator-1.7-{kind}.jar") as jar:
            for name in jar.namelist():
                part = "java" if name.endswith(".java") else "resources"
                jar.extract(name, folder / "src" / place / part)
    dependencies = "".join(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
        "</dependency>".format(*library.split(":"))
        for library in JAVA_LIBRARIES
    )
    (folder / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>bench</groupId>"
        "<artifactId>validator</artifactId><version>1</version><properties>"
        "<maven.compiler.source>8</maven.compiler.source>"
        "<maven.compiler.target>8</maven.compiler.target>"
        "<project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding>"
        f"</properties><dependencies>{dependencies}</dependencies></project>"
    )
    make_wrong(
        folder / "src/main/java/org/apache/commons/validator/routines/InetAddressValidator.java",
        "iIpSegment > IPV4_MAX_OCTET_VALUE",
        "iIpSegment >= IPV4_MAX_OCTET_VALUE",
    )
    shell("mvn -B test-compile dependency:copy-dependencies", folder)
    (folder / ".gitignore").write_text("target\n")


def java():
    """GZoltar's agent is not in the registry. With its jar in $GZOLTAR_AGENT the peer does its
    whole job; without, it only instruments and runs the tests, which flatters it."""
    folder = prepared("validator", write_java_project)
    agent = os.environ.get("GZOLTAR_AGENT")
    cli = next(folder.glob("jars/com.gzoltar*"))
    classes = f"target/classes:target/test-classes:target/dependency/*:{cli}"
    main = f"-cp '{classes}' com.gzoltar.cli.Main"
    run = f"{main} runTestMethods --testMethods target/tests.txt"
    steps = [
        "mvn -B -q test-compile",
        f"java {main} listTestMethods target/test-classes --outputFile target/tests.txt",
    ]
    if agent:
        steps += [
            "rm -f target/g.ser",
            f"java -javaagent:{agent}=destfile=target/g.ser,buildlocation=target/classes {run}"
            " --collectCoverage",
            f"java {main} faultLocalizationReport --buildLocation target/classes"
            " --dataFile target/g.ser --outputDirectory target/g",
        ]
    else:
        steps += [
            f"java {main} instrument target/classes --outputDirectory target/g",
            f"java {run}",
        ]
    ours, gzoltar, plain = medians(
        [
            [*RUN, "--", "mvn", "test"],
            ["sh", "-c", " && ".join(steps)],
            ["sh", "-c", "mvn -B -q test || true"],
        ],
        folder,
        rounds=3,
    )
    peer = "GZoltar" if agent else "GZoltar without coverage"
    show("commons-validator", ours, peer, gzoltar, f"Maven alone {plain:.1f} s")
