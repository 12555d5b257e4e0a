"""A project of many modules, beside `bicep build` and Bicep's language server."""

import shutil
import statistics
import time

from tests.benchmarks import lsp_latency, peer
from tests.benchmarks.measuring import BICEPVM, WORK, print_table, side_by_side

MODULES = 30
EDITS = 20
HEAD = "import { label } from '../lib.bicep'\n\nparam site string\nparam directorId string\n"
FEED = """
resource device{n} 'VirtualMetric/devices@2026-09-27' = {{
  name: label(site, 'feed{n}')
  properties: {{
    type: 'syslog'
    relations: [{{ id: directorId, type: 'director' }}]
    properties: {{
      protocol: 'udp'
      port: ports.p{n}
    }}
  }}
}}
"""
CALL = """
module site{n} 'modules/site{n}.bicep' = {{
  name: 'site{n}'
  params: {{ site: 'site{n}', directorId: director.id }}
}}
"""


def _module(number):
    """Two resources and a table, as 300 modules must stay below 800 resources."""
    ports = "".join(f"  p{n}: {1024 + 2 * number + n}\n" for n in range(64))
    feeds = "".join(FEED.format(n=n) for n in range(2))
    return f"{HEAD}\nvar ports = {{\n{ports}}}\n{feeds}\noutput id string = device0.id\n"


def _write(count):
    folder = WORK / "projects" / str(count)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "modules").mkdir(parents=True)
    director = "resource director 'VirtualMetric/directors@2026-09-27' existing = { name: 'd' }\n"
    files = {f"modules/site{n}.bicep": _module(n) for n in range(count)} | {
        "bicepvm.toml": "[build]\nenabled = true\n",
        "lib.bicep": "@export()\nfunc label(site string, of string) string => '${site}-${of}'\n",
        "main.bicep": director + "".join(CALL.format(n=n) for n in range(count)),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "main.bicep", sum(text.count("\n") for text in files.values())


def _edit_milliseconds(main, server):
    """The mean times until a module's diagnostics show an edit, and until its root's do."""
    client = lsp_latency.Client(server, timeout=120)
    try:
        lsp_latency.initialize(client, main.parent)
        root = {"uri": main.as_uri(), "languageId": "bicep", "version": 1, "text": main.read_text()}
        client.send(method="textDocument/didOpen", params={"textDocument": root})
        module = lsp_latency.Document(client, main.parent / "modules/site0.bicep")
        module.open()
        own, whole = [], []

        def shows_it(message):
            found = message.get("params", {})
            has_error = any(each["severity"] == 1 for each in found.get("diagnostics", []))
            is_broken = module.value == lsp_latency.UNKNOWN
            return found.get("uri") == main.as_uri() and has_error == is_broken

        for _ in range(EDITS):
            # As between two thoughts, so that neither server is still at work on the root.
            time.sleep(1)
            own += lsp_latency.timed(module.toggle, 1)[0]
            whole.append(
                own[-1] + lsp_latency.timed(lambda: client.wait("root", shows_it), 1)[0][0]
            )
        return statistics.mean(own), statistics.mean(whole)
    finally:
        client.process.kill()
        client.process.wait()


def measure(workloads):
    (main, lines), (tenfold, _) = _write(MODULES), _write(10 * MODULES)
    bicep = [*peer.program("bicep.dll"), "build", main, "--stdout", "--no-restore"]
    ours, theirs, large = side_by_side(
        [*BICEPVM, "check", main], bicep, [*BICEPVM, "check", tenfold]
    )
    servers = [*BICEPVM, "lsp"], peer.program("Bicep.LangServer.dll")
    in_module, in_root = zip(*(_edit_milliseconds(main, each) for each in servers), strict=True)
    rows = {
        "check / bicep build, seconds": (ours.seconds, theirs.seconds),
        "An edit shows in its module, ours / Bicep's, milliseconds": in_module,
        "An edit shows in the root, ours / Bicep's, milliseconds": in_root,
        "check / check of ten times the modules, seconds": (ours.seconds, large.seconds),
    }
    print_table(
        f"{MODULES} modules, {lines:,} lines",
        ["Work", "Time", "Ratio"],
        [[name, f"{a:.2f} / {b:.2f}", f"{b / a:.1f}×"] for name, (a, b) in rows.items()],
    )
