"""`bicepvm run` on a stream of syslog lines, beside a plain Python loop that does the same."""

import sys

from tests.benchmarks.measuring import BICEPVM, WORK, print_table, side_by_side

SIZES = (10_000, 100_000)
PIPELINE = """processors:
  - grok:
      field: message
      patterns:
        - ^<%{INT:priority:int}>1 %{TIMESTAMP_ISO8601:time} %{HOSTNAME:host} %{WORD:action}
          %{IPV4:source}$
  - date: { field: time, formats: [ISO8601] }
  - drop: { if: action == 'allow' }
  - set: { field: kind, value: firewall }
  - set: { field: origin, value: '{{host}}' }
"""
LOOP = r"""
import json, re, sys
from datetime import datetime
pattern = re.compile(
    r"<(?P<priority>\d+)>1 (?P<time>\S+) (?P<host>\S+) (?P<action>\w+) (?P<source>[\d.]+)$"
)
for line in open(sys.argv[1]):
    event = {"message": line.rstrip("\n")}
    event |= pattern.match(event["message"]).groupdict()
    event["priority"] = int(event["priority"])
    time = datetime.strptime(event["time"], "%Y-%m-%dT%H:%M:%S%z")
    event["@timestamp"] = time.strftime("%Y-%m-%dT%H:%M:%S.000Z")
    if event["action"] != "allow":
        event["kind"], event["origin"] = "firewall", event["host"]
        print(json.dumps(event))
"""


def measure(workloads):
    pipeline, rows = WORK / "firewall.yml", []
    pipeline.write_text(PIPELINE)
    for size in SIZES:
        lines = WORK / f"{size}.log"
        with lines.open("w") as file:
            for n in range(size):
                time, action = f"07:{n // 60 % 60:02}:{n % 60:02}", "deny" if n % 10 else "allow"
                file.write(f"<134>1 2024-03-05T{time}Z fw{n % 9} {action} 10.0.{n % 250}.7\n")
        run = [*BICEPVM, "run", pipeline, "--input", lines, "--format", "json"]
        ours, plain = side_by_side(run, [sys.executable, "-c", LOOP, lines], runs=3)
        times = f"{ours.seconds:.2f} / {plain.seconds:.2f}", f"{ours.seconds / plain.seconds:.1f}×"
        rows.append([f"{size:,}", *times, f"{ours.mebibytes:.0f}"])
    print_table("bicepvm run / a plain loop", ["Lines", "Seconds", "Slower", "Peak MiB"], rows)
