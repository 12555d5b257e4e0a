import bicepvm
from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of, secrets_of
from bicepvm.diagnostics.excerpt import masked_text
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.text import Span

TEMPLATE = "@secure()\nparam pin string = 'quokka'"


def test_joining_leaves_both_sides_as_they_were():
    first, second = SourceSecrets([Span(0, 4)]), SourceSecrets([Span(2, 8)])
    assert (first | second).within(Span(1, 20)) == [Span(1, 8)]
    assert first.within(Span(1, 20)) == [Span(1, 4)]


def test_a_diagnostic_carries_the_secrets_of_its_file():
    diagnostic = bicepvm.check_source(TEMPLATE)[0]
    _, source = origin_of(diagnostic)
    assert masked_text(source, secrets_of(diagnostic)) == TEMPLATE.replace("quokka", "***")


def test_a_diagnostic_made_without_secrets_masks_everything():
    finding, source = origin_of(bicepvm.check_source(TEMPLATE)[0])
    assert masked_text(source, secrets_of(Diagnostic(finding, source))) == "***"
