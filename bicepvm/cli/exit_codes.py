"""The exit codes, which scripts rely on. Those from 64 to 70 are sysexits.h's."""

OK = 0
FAILED = 1
CHANGES_PENDING = 2
USAGE = 64
UNREACHABLE = 69
INTERNAL = 70
INTERRUPTED = 130
# What a shell reports for a program that a closed pipe ended.
BROKEN_PIPE = 141

_WORST_FIRST = (INTERRUPTED, INTERNAL, UNREACHABLE, FAILED, CHANGES_PENDING)


def worst(codes: list[int]) -> int:
    """The exit code for several tenants."""
    return next((each for each in _WORST_FIRST if each in codes), OK)
