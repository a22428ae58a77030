import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit_app.engines.decoding.guessing import next_tokens

tokens = st.lists(st.integers(0, 3), max_size=20)


@pytest.mark.parametrize(
    ("written", "likely", "guess"),
    [
        ([], [1, 2, 3, 4, 5], [1, 2, 3, 4]),
        ([1, 9, 3], [1, 2, 3, 4, 5], [4, 5]),
        ([7, 1], [1, 2, 7, 1, 8], [8]),
        ([1, 9], [1, 2, 3], []),
        ([9, 1, 2, 3, 1, 2, 3, 1], [1, 5], [2, 3, 1, 2]),
    ],
    ids=["start", "after a changed word", "longest match", "off the text", "loop"],
)
def test_guesses(written, likely, guess):
    assert next_tokens(written, likely, 4) == guess


@given(tokens, tokens, st.integers(0, 8))
def test_a_guess_keeps_to_its_room(written, likely, most):
    assert len(next_tokens(written, likely, most)) <= most
