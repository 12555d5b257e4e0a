"""The mistakes of a file of tests."""

from bicepvm.diagnostics.finding import Code

TEST_INVALID = Code(
    "TEST_INVALID",
    "Broken test",
    "A test names a template or a parameter file, and may have params, env, snapshot and refused. "
    "An assert is true or false.",
)
NO_LOOP = TEST_INVALID.message("A test cannot have 'for' or 'if'. Declare each one.")
UNKNOWN_KEY = TEST_INVALID.message(
    "A test has no {key:public}. It takes params, env, snapshot and refused.{hint:public}"
)
NOT_A_BOOL = TEST_INVALID.message("An assert must be true or false, but this is {found:public}.")
