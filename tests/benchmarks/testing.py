"""Many tests of one template, beside one."""

from tests.benchmarks.measuring import BICEPVM, print_table, side_by_side

MANY = 50


def measure(workloads):
    commands = []
    for count in (1, MANY):
        path = workloads / f"{count}.test.bicep"
        tests = (
            f"test t{n} 'medium.bicep' = {{}}\nassert a{n} = !empty(t{n}.resources)\n"
            for n in range(count)
        )
        path.write_text("".join(tests))
        commands.append([*BICEPVM, "test", path])
    one, many = side_by_side(*commands)
    row = [f"{one.seconds:.2f} / {many.seconds:.2f}", f"{many.seconds / one.seconds:.1f}×"]
    print_table(f"1 test / {MANY} tests of 1,000 lines", ["Seconds", "Growth"], [row])
