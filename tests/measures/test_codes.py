from collections import Counter
from itertools import permutations

import pytest
from chapters import definitions
from hypothesis import given, settings
from hypothesis import strategies as st

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.compression import lzw_bits
from legal_entropy_utils.measures.shannon import entropy

SURPRISE = definitions("notebooks/information/surprise.ipynb")
COMPRESSION = definitions("notebooks/information/compression.ipynb")
huffman_code = SURPRISE.huffman_code
prefix_encode, prefix_decode = SURPRISE.prefix_encode, SURPRISE.prefix_decode
lzw_encode, lzw_decode = COMPRESSION.lzw_encode, COMPRESSION.lzw_decode

seeded = settings(derandomize=True, deadline=None)


def test_huffman_lengths_are_the_surprisals_of_powers_of_two():
    code = huffman_code({"a": 1 / 2, 2: 1 / 4, None: 1 / 8, "d": 1 / 8})
    assert [len(word) for word in code.values()] == [1, 2, 3, 3]


@seeded
@given(st.text(min_size=1))
def test_huffman_round_trip_within_a_bit_of_the_entropy(text):
    counts = Counter(text)
    code = huffman_code(counts)
    bits = prefix_encode(text, code)
    assert "".join(prefix_decode(bits, code)) == text
    assert not any(a.startswith(b) for a, b in permutations(code.values(), 2))
    assert -1e-9 <= len(bits) / len(text) - entropy(list(counts.values())) <= 1


@seeded
@given(st.text("ab", max_size=200) | st.text())
def test_lzw_round_trip(text):
    alphabet = "".join(sorted(set(text)))
    assert "".join(lzw_decode(lzw_encode(text, alphabet), alphabet)) == text


@seeded
@given(st.text("abc", max_size=300))
def test_the_packages_length_is_that_of_the_chapters_code(text):
    numbers = lzw_encode(text, "abc")
    # The highest number that the dictionary could send decides the width.
    assert lzw_bits(text, "abc") == sum((2 + sent).bit_length() for sent in range(len(numbers)))


def test_lzw_cuts_a_run_into_ever_longer_phrases():
    assert lzw_encode("a" * 10, "ab") == [0, 2, 3, 4]
    assert lzw_decode([0, 2, 3, 4], "ab") == ["a", "aa", "aaa", "aaaa"]
    assert lzw_bits("a" * 10, "ab") == 1 + 2 + 2 + 3


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (prefix_encode, ("c", {"a": "0"})),
        (prefix_decode, ("01", {"a": "0", "b": "10"})),
        (lzw_encode, ("c", "ab")),
        (lzw_decode, ([2], "ab")),
        (lzw_decode, ([0, 3], "ab")),
        (lzw_decode, ([-1], "ab")),
    ],
)
def test_bad_input_is_refused(function, arguments):
    with pytest.raises(ValueError, match=r"^The (code|bits|alphabet|dictionary) "):
        function(*arguments)


def test_the_length_of_a_text_outside_the_alphabet_is_refused():
    with pytest.raises(InputError, match="lacks 'c'"):
        lzw_bits("c", "ab")
