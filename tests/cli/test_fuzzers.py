import subprocess

from tests.fuzz.seeds import write_seeds
from tests.support import ROOT


def replay(project, name, paths, **settings):
    command = [ROOT / "build/checked/replay_fuzzer", *paths]
    environment = project.env | {"HOTLINE_FUZZ": name} | settings
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, timeout=100)
    return "" if done.returncode == 0 else f"{name}: {done.stderr.decode(errors='replace')}"


def test_each_fuzzer_accepts_its_seeds(project, tmp_path):
    names = write_seeds(project, tmp_path / "seeds")
    problems = [
        replay(project, n, (tmp_path / "seeds" / n).iterdir(), HOTLINE_FUZZ_STRICT="1")
        for n in names
    ]
    assert not any(problems), "".join(problems)


def test_what_the_fuzzers_found_stays_fixed(project):
    found = sorted((ROOT / "tests/fuzz/found").iterdir())
    problems = [replay(project, path.name.split(".")[0], [path]) for path in found]
    assert found and not any(problems), "".join(problems)
