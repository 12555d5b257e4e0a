from bicepvm.model.masking import SecretMasker, masker_of
from bicepvm.model.values import Array, Secret, conceal


def test_the_longest_secret_is_masked_first():
    assert SecretMasker(["quokka", "quokka-tail"]).mask("a quokka-tail, a quokka") == "a ***, a ***"


def test_a_short_secret_is_masked_only_as_a_word_of_a_message():
    masker = SecretMasker(["ab"])
    assert masker.mask("ab cab") == "ab cab"
    assert masker.mask_message("ab cab") == "*** cab"


def test_segments_are_masked_only_whole():
    assert SecretMasker(["db"]).mask_segments("/db/db-two/'db'") == "/***/db-two/'***'"


def test_data_is_masked_in_keys_strings_and_numbers():
    masked = SecretMasker(["quokka", "90210"]).mask_data({"quokka": ["my quokka", 90210, 7]})
    assert masked == {"***": ["my ***", "***", 7]}


def test_a_plain_copy_of_a_secret_is_hidden():
    copy, other = masker_of([conceal("quokka")]).conceal_copies(Array(["a quokka", "b"])).items
    assert isinstance(copy, Secret)
    assert other == "b"
