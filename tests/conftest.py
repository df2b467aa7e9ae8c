import pytest

from tests.support import MAX_C, MAX_COVERAGE, Project, lcov, tap


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", tmp_path / "home")


@pytest.fixture
def max_project(project):
    """A committed C file whose line 6 is wrong, with coverage recorded after the commit."""
    project.write({"src/max.c": MAX_C, ".gitignore": "coverage/\n"}, age=60).commit()
    results = tap(["a_larger", "doubles"], ["b_larger"]) + "# expected 2, got 1\n"
    return project.write({"coverage/all.info": lcov(MAX_COVERAGE), "coverage/all.tap": results})
