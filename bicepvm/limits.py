"""Every limit on what users give us, as a named constant. docs/limits.md explains them."""

import sys

MIB = 1024 * 1024

TEMPLATE_BYTES = MIB
PARAMETER_FILE_BYTES = 8 * MIB
# No more than a template can hold, as parsing costs by the token and not by the byte.
PARAMETER_FILE_TOKENS = TEMPLATE_BYTES
PARAMETER_FILE_ITEMS = 4 * 262_144
CONFIG_BYTES = MIB
CONFIG_KEY_PARTS = 64
CONFIG_KEY_DOTS = 65_536
CONFIG_EXCLUDE_CHARACTERS = 65_536
IGNORE_FILE_BYTES = MIB
REQUEST_BYTES = 16 * MIB
RESOURCES = 800
LOOP_ITERATIONS = 800
RANGE_NUMBERS = 10_000

# How deeply modules, imports and `extends` may nest, and how much one build may read and copy.
FILE_NESTING = 32
BUILT_DECLARATIONS = 50_000
PROJECT_BYTES = 8 * MIB

WRITTEN_NESTING = 128
EXPRESSION_DEPTH = 1_000
TYPE_HOPS = 64
EVALUATION_DEPTH = 256

STRING_BYTES = 4 * MIB
VALUE_ITEMS = 262_144
VALUE_DEPTH = 128
# Values that are never handed on may nest deeper, but walks over them recurse.
INTERMEDIATE_VALUE_DEPTH = 1_000

INT_MIN = -(2**63)
INT_MAX = 2**63 - 1

# DataStream does not publish its budget. Ours runs out within about five seconds.
WORK_STEPS = 4_000_000
CHARACTERS_PER_STEP = 64
TYPE_COMPARISONS = 262_144

DEPLOYMENT_SECONDS = 30 * 60
ONE_TIME_OUTPUT_SECONDS = 15 * 60

# Of a request's body, a linked file, and a template once it is expanded.
ARM_TEMPLATE_BYTES = 4 * MIB
ARM_COPY_ITERATIONS = LOOP_ITERATIONS * LOOP_ITERATIONS
ARM_NESTED_DEPLOYMENTS = 16
ARM_LINK_SECONDS = 30
ARM_LISTED_DEPENDENCIES = 20_000

SUGGESTED_NAMES = 25
NAMED_UNKNOWN_PARAMETERS = 20

_PYTHON_FRAMES = 12_000


def reserve_stack() -> None:
    """Let the limits above, not the interpreter's, be what stops deep input."""
    if sys.getrecursionlimit() < _PYTHON_FRAMES:
        sys.setrecursionlimit(_PYTHON_FRAMES)


# For one event in a simulation.
EVENT_BYTES = MIB
EVENT_DEPTH = 64
EVENT_STEPS = 50_000
EVENT_WORK = 32 * MIB
EVENT_SECONDS = 2
STEP_NESTING = 64
