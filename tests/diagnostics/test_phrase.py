from bicepvm.diagnostics.phrase import Phrase, own_words


def hide(text):
    return "***"


def test_a_field_is_masked_unless_it_is_marked_public():
    phrase = Phrase("{noun:public} has no {key}.", noun="A device", key="'east'")
    assert str(phrase) == "A device has no 'east'."
    assert str(phrase.masked(hide)) == "A device has no ***."


def test_a_field_of_any_other_class_is_masked_too():
    assert str(Phrase("{why}", why=ValueError("east")).masked(hide)) == "***"


def test_a_cause_brings_its_own_marks_and_can_be_found():
    cause = Phrase("{what:public} {value}", what="not", value="'east'")
    phrase = Phrase("It fails: {reason}", reason=cause)
    assert str(phrase.masked(hide)) == "It fails: not ***"
    assert phrase.find(cause.wording) is cause
    assert phrase.find("another wording") is None


def test_braces_in_a_field_stay_text():
    assert str(own_words("{0} {key:public}").masked(hide)) == "{0} {key:public}"
