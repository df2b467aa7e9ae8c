"""SMV models beside NuSMV, where that is on PATH, and their networks beside PyTorch."""

import json
import shutil
import subprocess

from tests.bench.measure import HOTLINE, PEERS, ask_peer, medians, prepared, show
from tests.models import CROSSING

FETCH = """import huggingface_hub
huggingface_hub.snapshot_download("sentence-transformers/all-MiniLM-L6-v2", local_dir="minilm",
    allow_patterns=["config.json", "vocab.txt", "model.safetensors"])"""
STEPS, JUDGED = 20, 40


def ring(cells):
    """A token goes round, and the last cell fails to let go of it."""
    text = "MODULE cell(left, first, sticks) VAR token : boolean; busy : boolean;\nASSIGN\n"
    text += "init(token) := first;\nnext(token) := left | token & (busy | sticks);\n"
    text += "DEFINE out := token & !busy;\nMODULE main VAR\n"
    for i in range(cells):
        text += f"c{i} : cell(c{(i - 1) % cells}.out, {i == 0}, {i == cells - 1});\n"
    text = text.replace("True", "TRUE").replace("False", "FALSE")
    return text + f"SPEC AG !(c0.token & c{cells - 1}.token)\n"


def checking():
    folder = prepared("smv", lambda _: None)
    proved = CROSSING.replace("= falling : TRUE", "= down : TRUE").replace(
        "0..2;", "0..2; idle : 0..40;"
    )
    for name, text in [
        ("the sample", CROSSING),
        ("a ring of 20", ring(20)),
        ("a ring of 200", ring(200)),
        ("a proof", proved),
    ]:
        (folder / "m.smv").write_text(text)
        peer = [["timeout", "20", "NuSMV", "m.smv"]] if shutil.which("NuSMV") else []
        ours = [HOTLINE, "smv", "predict", "m.smv", "--budget", "20"]
        assert b"unknown" not in subprocess.check_output(ours, cwd=folder)
        seconds, *theirs = medians([ours, *peer], folder, rounds=3, statuses=(0, 124))
        show(f"predict, {name}", seconds, *["NuSMV", *theirs] * len(peer))
    (folder / "m.smv").write_text(CROSSING)
    show("rank the sample, with cures", medians([[HOTLINE, "rank", "m.smv"]], folder)[0])


def bert():
    folder = prepared(
        "bert", lambda path: subprocess.run([PEERS, "-c", FETCH], cwd=path, check=True)
    )
    design = "MODULE main VAR " + " ".join(f"v{i} : boolean;" for i in range(60))
    (folder / "rows.csv").write_text(f"design,specification,verdict\n{design},SPEC AG TRUE,true\n")
    train = [
        HOTLINE,
        "smv",
        "train",
        "rows.csv",
        "--weights",
        "minilm",
        "--format",
        "json",
        "--steps",
    ]
    # As for the peer, the first step does not count.
    first, ours = [
        json.loads(subprocess.check_output([*train, str(steps)], cwd=folder))["verdict"]
        for steps in (1, 1 + STEPS)
    ]
    for count in 1, 1 + JUDGED:
        (folder / f"{count}.smv").write_text(design + " SPEC AG TRUE" * count)
    judge = [HOTLINE, "smv", "predict", "--by", "network"]
    one, many = medians([[*judge, "1.smv"], [*judge, f"{1 + JUDGED}.smv"]], folder, rounds=3)
    length = first["tokens"] // 4
    peer = ask_peer("bert.py", folder / ".hotline/smv/verdict", length, STEPS, JUDGED)
    show(
        f"a training step, 4 x {length} tokens",
        (ours["seconds"] - first["seconds"]) / STEPS,
        "PyTorch",
        peer["step"],
    )
    show(f"a verdict, {length} tokens", (many - one) / JUDGED, "PyTorch", peer["verdict"])
