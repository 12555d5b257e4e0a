from typing import Final

OK: Final = 0
FAILED: Final = 1
CHANGES_PENDING: Final = 2
USAGE: Final = 64
UNREACHABLE: Final = 69
INTERNAL: Final = 70
INTERRUPTED: Final = 130
# What a shell reports for a program that a closed pipe ended.
BROKEN_PIPE: Final = 141
