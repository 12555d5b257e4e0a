"""Every stress file through `bicepvm check` and the language server, under a cap (Linux only).

To run only some files: python -m tests.benchmarks.limits PATTERN...
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from typing import NamedTuple

from bicepvm.text import decode
from tests.benchmarks import lsp_latency, stress, stress_projects
from tests.benchmarks.measuring import BICEPVM, WORK, print_table

ALLOWED_SECONDS = 10
GIVE_UP_SECONDS = 20
CAP = f"ulimit -v {1024 * 1024}"
SLOWEST_SHOWN = 5
SECONDS_BETWEEN_REQUESTS = 0.02
SMALL = {"uri": "untitled:small", "languageId": "bicep", "version": 1, "text": "var small = 1\n"}
SMALL_HOVER = {"textDocument": {"uri": SMALL["uri"]}, "position": {"line": 0, "character": 4}}


class Answer(NamedTuple):
    name: str
    # CPU time, which other work on the machine hardly changes.
    seconds: float
    mebibytes: float
    fault: str
    longest_wait: float = 0


def _capped(limits, *arguments):
    return ["sh", "-c", f'{limits} && exec "$@"', "sh", *BICEPVM, *arguments]


def _run(folder, *arguments):
    """The exit code, all output, CPU seconds and peak MiB."""
    command = _capped(f"{CAP} && ulimit -t {GIVE_UP_SECONDS}", *arguments)
    with tempfile.TemporaryFile() as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        with subprocess.Popen(command, cwd=folder, **streams) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    return process.returncode, text, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def _fault(expected, codes):
    return "" if stress.is_right(expected, codes) else f"errors: {sorted(codes)}"


def _check(path, expected, form):
    status, text, *cost = _run(path.parent, "check", "--format", form, path.name)
    if status != (1 if expected else 0) or "Traceback" in text:
        return Answer(path.stem, *cost, f"exit code {status}")
    pattern = r"\berror\W+((?:BCP|VM)\d+)" if form == "text" else r'"code": ?"((?:BCP|VM)\d+)"'
    return Answer(path.stem, *cost, _fault(expected, set(re.findall(pattern, text))))


def _companion(folder, name, content, command, refusal):
    stress.write_companion(folder, name, content)
    status, text, *cost = _run(folder, *command.format(name).split())
    has_right_code = status == stress.companion_exit_code(name)
    is_refused = has_right_code and refusal in text and "Traceback" not in text
    return Answer(name, *cost, "" if is_refused else f"exit code {status}: {text[:200]!r}")


class Editor:
    """One server, in which each file is opened, checked and closed.

    Meanwhile a small file beside it is asked for hovers.
    """

    def __init__(self, folder):
        self.folder = folder
        self._start()

    def _start(self):
        self.client = lsp_latency.Client(_capped(CAP, "lsp"), 3 * GIVE_UP_SECONDS)
        lsp_latency.initialize(self.client, self.folder)
        self.client.send(method="textDocument/didOpen", params={"textDocument": SMALL})
        self.client.request("textDocument/hover", SMALL_HOVER)

    def stop(self):
        self.client.process.kill()
        self.client.process.wait()

    def check(self, path, expected):
        before, _ = self.client.usage()
        try:
            diagnostics, longest_wait = self._diagnostics(path)
        except (SystemExit, BrokenPipeError) as failure:
            self.stop()
            self._start()
            return Answer(path.stem, 0, 0, str(failure))
        after, peak = self.client.usage()
        codes = {each["code"] for each in diagnostics if each["severity"] == 1}
        seconds = (after - before) / 1000
        return Answer(path.stem, seconds, peak, _fault(expected, codes), longest_wait)

    def _diagnostics(self, path):
        client, document = self.client, {"uri": path.as_uri()}
        item = {**document, "languageId": "bicep", "version": 1, "text": decode(path.read_bytes())}
        client.send(method="textDocument/didOpen", params={"textDocument": item})
        published, waits, opened = [], [], time.perf_counter()

        def is_reply(message):
            is_publication = message.get("method") == "textDocument/publishDiagnostics"
            if is_publication and message["params"]["uri"] == document["uri"]:
                published.append(message["params"]["diagnostics"])
            return "method" not in message

        while not published:
            asked = time.perf_counter()
            if asked - opened > client.timeout:
                sys.exit(f"no diagnostics within {client.timeout} s")
            client.send(id="probe", method="textDocument/hover", params=SMALL_HOVER)
            if "error" in (reply := client.wait("hover", is_reply)):
                sys.exit(f"hover failed: {reply['error']}")
            waits.append(time.perf_counter() - asked)
            time.sleep(0 if published else SECONDS_BETWEEN_REQUESTS)
        client.send(method="textDocument/didClose", params={"textDocument": document})
        return published[0], 1000 * max(waits)


def _slowest(answers, field):
    ranked = sorted(answers, key=lambda each: -getattr(each, field))[:SLOWEST_SHOWN]
    return ", ".join(f"{each.name} {getattr(each, field):.1f}" for each in ranked)


def _report(title, answers):
    if not answers:
        return
    wrong = [f"{each.name} ({each.fault})" for each in answers if each.fault]
    late = [each.name for each in answers if each.seconds > ALLOWED_SECONDS]
    largest = max(answers, key=lambda each: each.mebibytes)
    rows = [
        ["Files", str(len(answers))],
        ["Wrong answers", ", ".join(wrong) or "none"],
        [f"Over {ALLOWED_SECONDS} s", ", ".join(late) or "none"],
        ["Slowest, in CPU seconds", _slowest(answers, "seconds")],
        ["All, in CPU seconds", f"{sum(each.seconds for each in answers):.0f}"],
        ["Peak MiB", f"{largest.mebibytes:.0f} ({largest.name})"],
    ]
    if any(each.longest_wait for each in answers):
        rows.append(
            ["Longest wait for a hover in another file, in ms", _slowest(answers, "longest_wait")]
        )
    print_table(f"{title}, under a 1 GiB cap on address space", ["Measure", "Result"], rows)


def measure(_workloads, patterns=("*",)):
    def is_chosen(name):
        return any(fnmatch(name, pattern) for pattern in patterns)

    folder = WORK / "stress"
    # In a process of its own, as a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, stress.__file__, folder], check=True)
    expected = json.loads((folder / "expected.json").read_text())
    cases = [(folder / name, codes) for name, codes in expected.items() if is_chosen(name)]
    with ThreadPoolExecutor(1) as beside:
        from_server = beside.submit(_edit_all, folder, cases)
        _measure_commands(cases, is_chosen)
        _report("bicepvm lsp", from_server.result())


def _measure_commands(cases, is_chosen):
    _report("bicepvm check", [_check(*case, "text") for case in cases])
    # Elsewhere there is too little output for its form to matter.
    crowded = {name for name, _, _ in stress.crowds()}
    as_json = [_check(path, codes, "json") for path, codes in cases if path.stem in crowded]
    _report("bicepvm check --format json", as_json)
    companions = (each for each in stress.oversized_companions() if is_chosen(each[0]))
    answers = [_companion(WORK / "companions", *each) for each in companions]
    _report("Parameter, configuration and plan files", answers)
    stress_projects.write_parts(WORK / "built")
    projects = (each for each in stress_projects.cases() if is_chosen(each[0]))
    _report("Projects", [_companion(WORK / "built", *each) for each in projects])


def _edit_all(folder, cases):
    editor = Editor(folder)
    try:
        return [editor.check(*case) for case in cases]
    finally:
        editor.stop()


if __name__ == "__main__":
    measure(None, sys.argv[1:] or ("*",))
