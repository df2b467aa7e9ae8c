import json
import random

import pytest
from scipy.stats import mannwhitneyu, wilcoxon

from tests.support import counts, lcov, places, runs, tap


def write_bug(project, folder, seed, lines=12, tests=40):
    """Tests that run line 5 mostly fail."""
    chance = random.Random(seed)
    rows = {
        f"t{n}": [k for k in range(1, lines) if chance.random() < 0.4 and k != 5] + [5] * (n < 6)
        for n in range(tests)
    }
    names = list(rows)
    files = {"a.info": lcov(rows), "a.tap": tap(names[4:], names[:4])}
    files["faults.txt"] = f"src/max.c:{chance.choice(rows['t0'])}\n"
    project.write({f"{folder}/{name}": text for name, text in files.items()})


@pytest.mark.parametrize("augmenter", ["none", "gan"])
@pytest.mark.parametrize("ranker", ["mlp", "cnn", "bilstm"])
def test_neural_rankers_find_a_plain_fault(project, ranker, augmenter):
    write_bug(project, ".", 1)
    assert "src/max.c:5" in places(project.rank("--by", ranker, "--augment", augmenter))[:2]


def test_generated_rows_count_in_ef_but_not_in_runs(project):
    write_bug(project, ".", 1)
    report = project.rank("--by", "ochiai", "--augment", "resample")
    assert (report["augment"], report["generated"], runs(report)) == ("resample", 32, (36, 4, 0))
    real = counts(project.rank("--by", "ochiai"))
    assert counts(report) == {place: (9 * ef, ep) for place, (ef, ep) in real.items()}


@pytest.mark.parametrize("augmenter", ["gan", "undersample", "random"])
def test_the_seed_decides_the_output(project, augmenter):
    write_bug(project, ".", 1)
    first, again, other = (project.rank("--augment", augmenter, "--seed", n) for n in (7, 7, 8))
    assert first == again != other


@pytest.mark.parametrize("passed", [[], ["b"]])
def test_nothing_to_balance(project, passed):
    project.write(
        {"a.info": lcov({name: [1] for name in ["a", *passed]}), "a.tap": tap(passed, ["a"])}
    )
    report = project.rank("--augment", "gan")
    assert any("nothing to balance" in warning for warning in report["warnings"])
    assert counts(report) == counts(project.rank())


@pytest.mark.parametrize("bugs", [7, 13, 30, 70])
def test_comparisons_agree_with_scipy(project, bugs):
    for n in range(bugs):
        write_bug(project, f"corpus/{n}", n, lines=40)
    done = project.hotline(
        "eval", "corpus", "--by", "ochiai,ample,barinel+undersample", "--format", "json"
    )
    report = json.loads(done.stdout)
    baseline, *others = ([bug["results"][n]["rank"] for bug in report["bugs"]] for n in range(3))
    for ranks, result in zip(others, report["groups"][0]["results"][1:], strict=True):
        comparison = result["comparison"]
        assert comparison["wilcoxon_p"] == pytest.approx(wilcoxon(ranks, baseline).pvalue)
        assert comparison["rimp"] == pytest.approx(sum(ranks) / sum(baseline))
        wins = mannwhitneyu(baseline, ranks).statistic
        assert comparison["vargha_delaney_a"] == pytest.approx(wins / bugs**2)
