"""The coverage-guided run: python -m tests.fuzzing.guided FOLDER SECONDS

FOLDER keeps the corpus, and the shortest input for each distinct failure. With 0 seconds, both
are only replayed.
"""

import hashlib
import importlib
import pkgutil
import sys
import tempfile
import traceback
from pathlib import Path

LAYERS = (
    "syntax",
    "model",
    "functions",
    "binding",
    "evaluate",
    "typecheck",
    "embedded",
    "analysis",
    "rules",
    "fixes",
    "build",
    "check",
    "testing",
    "ide.workspace",
)


def import_layers():
    """Many modules load on first use, which would be too late to instrument them."""
    for layer in LAYERS:
        package = importlib.import_module(f"bicepvm.{layer}")
        for each in pkgutil.walk_packages(getattr(package, "__path__", []), f"bicepvm.{layer}."):
            importlib.import_module(each.name)


def failure_of(data, scratch):
    from tests.fuzzing.invariants import BrokenInvariantError, exercise

    try:
        exercise(data, scratch)
    except BrokenInvariantError as broken:
        return str(broken)
    except Exception as fault:
        frame = traceback.extract_tb(fault.__traceback__)[-1]
        return f"{type(fault).__name__} in {Path(frame.filename).name}, line {frame.lineno}"
    return None


def fuzz(folder, scratch, seconds):
    import atheris

    with atheris.instrument_imports(include=["bicepvm"]):
        import_layers()
    from tests.fuzzing.invariants import confined_to
    from tests.fuzzing.seeds import LONGEST, seeds, words

    for number, seed in enumerate(seeds()):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    entries = ("".join(f"\\x{byte:02x}" for byte in word) for word in words())
    (folder / "words").write_text("".join(f'"{each}"\n' for each in entries))

    def run_one(data):
        if failure := failure_of(data, scratch):
            path = folder / "failures" / hashlib.sha256(ascii(failure).encode()).hexdigest()[:12]
            if not path.exists():
                print(f"FAILURE {path.name}: {failure!a}", flush=True)
            if not path.exists() or len(data) < path.stat().st_size:
                path.write_bytes(data)

    options = [f"-dict={folder}/words", f"-max_total_time={seconds}", f"-max_len={LONGEST}"]
    options += [f"-artifact_prefix={folder}/failures/", "-timeout=300", "-print_final_stats=1"]
    with confined_to(scratch):
        atheris.Setup([sys.argv[0], *options, str(folder / "corpus")], run_one)
        atheris.Fuzz()


def replay(folder, scratch):
    from tests.fuzzing.invariants import confined_to

    paths = sorted([*folder.glob("failures/*"), *folder.glob("corpus/*")])
    with confined_to(scratch):
        found = {path: failure_of(path.read_bytes(), scratch) for path in paths}
    failures = [f"{path}: {failure!a}" for path, failure in found.items() if failure]
    print(*failures, f"{len(paths):,} inputs replayed, {len(failures)} failed.", sep="\n")
    return bool(failures)


if __name__ == "__main__":
    folder, seconds = Path(sys.argv[1]).resolve(), int(sys.argv[2])
    for name in ("corpus", "failures"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    # One for each process, so that a replay does not overwrite the input of a run in progress.
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        sys.exit(fuzz(folder, scratch, seconds) if seconds else replay(folder, scratch))
