"""What can be wrong with an ignore comment."""

from bicepvm.diagnostics.finding import warning

UNUSED_IGNORE = warning(
    "unused-ignore",
    "Ignore comment that suppresses nothing",
    "The comment is malformed, names no warning, or names one that its line does not get. Left "
    "in place, it would hide a later mistake. It is not reported where other parameter values "
    "could bring the warning about, or while the file has errors.",
    "output port int = 514 // bicepvm: ignore[secret-exposed]",
    "output port int = 514",
)
MALFORMED = UNUSED_IGNORE.message(
    "This comment suppresses nothing. Write it as // bicepvm: ignore[name, other-name]."
)
UNKNOWN = UNUSED_IGNORE.message("No warning has this name.{hint:public}")
IS_ERROR = UNUSED_IGNORE.message("{name:public} is an error, and an error cannot be ignored.")
UNUSED = UNUSED_IGNORE.message("Line {line:public} has no {name:public} warning to ignore.")
NEEDS_REASON = "{problem} To ignore a policy, write the reason after the comment's ]."
