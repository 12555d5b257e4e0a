"""Functions that derive a stable name from strings. They give the values that Azure gives."""

from bicepvm.functions.registry import Context, Parameter, function
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget
from bicepvm.model.strings import well_formed

_SEEDS = Parameter("text", kinds.STRING, repeated=True)
_GUID_NAMESPACE = bytes.fromhex("11fb06fb712d4ddd98c7e71bbd588830")
_BASE32 = "abcdefghijklmnopqrstuvwxyz234567"
_WORD = 0xFFFFFFFF
_FIRST_MULTIPLIER = 0x239B961B
_SECOND_MULTIPLIER = 0xAB0E9789


def _seed_bytes(seeds: tuple[str, ...], budget: Budget) -> bytes:
    # The joined text is not a value, so the budget bounds it and the limit on strings does not.
    budget.spend(10 + sum(map(len, seeds)) // 16)
    return well_formed("-".join(seeds)).encode()


@function(
    "guid",
    _SEEDS,
    summary="A UUID that depends only on the strings given.",
    example="guid('abc') == 'a9b46cc2-65a6-5559-9f14-7091827ab32f'",
    returns=types.STRING,
)
def _guid(context: Context, *seeds: str) -> str:
    import hashlib  # It loads OpenSSL, which most checks do not need.

    data = _GUID_NAMESPACE + _seed_bytes(seeds, context.budget)
    return uuid_text(hashlib.sha1(data, usedforsecurity=False).digest(), version=5)


def uuid_text(data: bytes, version: int) -> str:
    """The first 16 bytes as a UUID. The `uuid` module would slow the start of every check."""
    marked = bytearray(data)
    marked[6] = marked[6] & 0x0F | version << 4
    marked[8] = marked[8] & 0x3F | 0x80  # The RFC 4122 variant.
    text = marked.hex()
    return f"{text[:8]}-{text[8:12]}-{text[12:16]}-{text[16:20]}-{text[20:32]}"


@function(
    "uniqueString",
    _SEEDS,
    summary="Thirteen letters and digits that depend only on the strings given.",
    example="uniqueString('abc') == 'cgtzqvhu4i23s'",
    returns=types.STRING,
)
def _unique_string(context: Context, *seeds: str) -> str:
    data = _seed_bytes(seeds, context.budget)
    context.budget.spend(len(data) // 3)
    bits = murmur64(data) << 1
    return "".join([_BASE32[bits >> shift & 31] for shift in range(60, -1, -5)])


def murmur64(data: bytes) -> int:
    """A variant of MurmurHash3 with two 32-bit lanes."""
    low = high = 0
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        low ^= _rotated(block * _FIRST_MULTIPLIER & _WORD, 15) * _SECOND_MULTIPLIER & _WORD
        for_high = _rotated((block >> 32) * _SECOND_MULTIPLIER & _WORD, 17) * _FIRST_MULTIPLIER
        if start + 8 <= len(data):
            low = ((_rotated(low, 19) + high) * 5 + 0x561CCD1B) & _WORD
            high = ((_rotated(high ^ for_high & _WORD, 13) + low) * 5 + 0x0BCAA747) & _WORD
        else:
            high ^= for_high & _WORD
    low, high = _added_across(low ^ len(data), high ^ len(data))
    low, high = _added_across(_avalanche(low), _avalanche(high))
    return high << 32 | low


def _rotated(word: int, places: int) -> int:
    return (word << places | word >> (32 - places)) & _WORD


def _added_across(low: int, high: int) -> tuple[int, int]:
    low = (low + high) & _WORD
    return low, (high + low) & _WORD


def _avalanche(word: int) -> int:
    word = (word ^ word >> 16) * 0x85EBCA6B & _WORD
    word = (word ^ word >> 13) * 0xC2B2AE35 & _WORD
    return word ^ word >> 16
