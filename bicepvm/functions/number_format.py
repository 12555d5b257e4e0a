"""Numbers as .NET writes them in the invariant culture: `D3`, `N2`, `#,##0.0` and the like."""

import math
import re
from typing import NamedTuple

from bicepvm.diagnostics.phrase import Phrase
from bicepvm.model.budget import Budget, EvaluationError

_PATTERN_TOKEN = r"""(?s)\\.?|'[^']*'?|"[^"]*"?|[Ee][+-]?0+|."""
_SCALING_SIGNS = {"%": 2, "‰": 3}
# A pattern sees a decimal rounded to this many digits, which is why 1.005 as `0.00` is 1.01.
_PATTERN_PRECISION = 15
_LONGEST_PLAIN_DECIMAL = 17


class _Digits(NamedTuple):
    """A magnitude, 0.`digits` times ten to the power `point`. Zero has no digits."""

    digits: str
    point: int

    def rounded(self, count: int) -> "_Digits":
        """Rounded to `count` significant digits, halves away from zero."""
        if count >= len(self.digits):
            return self
        if count < 0:
            return _ZERO
        kept = int(self.digits[:count] or "0")
        if self.digits[count] >= "5":
            kept += 1
        return _digits_of(f"{kept}e{self.point - count}")

    def shifted(self, places: int) -> "_Digits":
        return _Digits(self.digits, self.point + places) if self.digits else self

    @property
    def whole(self) -> str:
        return self.digits[: self.point].ljust(self.point, "0") if self.point > 0 else ""

    @property
    def fraction(self) -> str:
        return "0" * -self.point + self.digits[max(self.point, 0) :]


_ZERO = _Digits("", 0)


def _digits_of(unsigned_numeral: str) -> _Digits:
    mantissa, _, exponent = unsigned_numeral.partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    point = len(digits) - len(fraction) + int(exponent or "0")
    return _Digits(digits.rstrip("0"), point) if digits else _ZERO


def _significant(magnitude: float, count: int) -> _Digits:
    if isinstance(magnitude, int):
        return _digits_of(str(magnitude)).rounded(count)
    # No double has more than 767 significant digits.
    return _digits_of(f"{magnitude:.{min(count - 1, 767)}e}")


def _sign(number: float) -> str:
    return "-" if math.copysign(1, number) < 0 else ""


def decimal_text(number: float) -> str:
    """The shortest text that reads back as the number: `2`, `1.5`, `1E+21`."""
    return _sign(number) + _general(_digits_of(repr(abs(number))), _LONGEST_PLAIN_DECIMAL, "E")


def format_number(number: float, specifier: str, budget: Budget) -> str:
    budget.spend(10 + 2 * len(specifier))
    if not re.fullmatch("[A-Za-z][0-9]*", specifier):
        return _by_pattern(number, specifier)
    letter, digits = specifier[0], specifier[1:].lstrip("0")
    if len(digits) > 9:
        raise EvaluationError("The precision of a number format has more than nine digits.")
    precision = int(digits or "0") if specifier[1:] else None
    if letter not in "GgRr":
        budget.reserve_text(precision or 0)
    if letter in "DdXxBb":
        return _integer(number, letter, precision or 0)
    if letter in "FfNnCcPp":
        return _fixed(number, letter.upper(), 2 if precision is None else precision)
    if letter in "Ee":
        return _scientific(number, letter, 6 if precision is None else precision)
    if letter in "GgRr":
        marker = "E" if letter.isupper() else "e"
        if precision and (letter in "Gg" or isinstance(number, int)):
            return _sign(number) + _general(_significant(abs(number), precision), precision, marker)
        return str(number) if isinstance(number, int) else decimal_text(number).replace("E", marker)
    wording = (
        "{letter} is not a number format. Use B, C, D, E, F, G, N, P or X, "
        "or a pattern such as 000 or #,##0.0."
    )
    raise EvaluationError(Phrase(wording, letter=f"'{letter}'"))


def _integer(number: float, letter: str, fewest_digits: int) -> str:
    if not isinstance(number, int):
        wording = "The format {letter} is for ints. Use F or N for a decimal."
        raise EvaluationError(Phrase(wording, letter=f"'{letter}'"))
    if letter in "Dd":
        return _sign(number) + str(abs(number)).zfill(fewest_digits)
    return format(number % 2**64, "b" if letter == "B" else letter).zfill(fewest_digits)


def _fixed(number: float, letter: str, decimals: int) -> str:
    shift = 2 if letter == "P" else 0
    if isinstance(number, int):
        whole, fraction = abs(number) * 10**shift, ""
    else:
        # No double has more than 1,074 decimals.
        before, _, after = f"{abs(number):.{min(decimals + shift, 1074)}f}".partition(".")
        whole, fraction = int(before + after[:shift]), after[shift:]
    text = str(whole) if letter == "F" else f"{whole:,}"
    if decimals:
        text += "." + fraction.ljust(decimals, "0")
    if letter == "C":
        return f"(¤{text})" if _sign(number) else f"¤{text}"
    return _sign(number) + text + (" %" if letter == "P" else "")


def _scientific(number: float, marker: str, decimals: int) -> str:
    digits, point = _significant(abs(number), decimals + 1)
    mantissa = _with_point(digits[:1], digits[1:].ljust(decimals, "0"))
    return f"{_sign(number)}{mantissa}{marker}{point - 1 if digits else 0:+04}"


def _general(magnitude: _Digits, most_whole_digits: int, marker: str) -> str:
    digits, point = magnitude
    if -3 <= point <= most_whole_digits:
        return _with_point(magnitude.whole, magnitude.fraction)
    return f"{_with_point(digits[0], digits[1:])}{marker}{point - 1:+03}"


def _with_point(whole: str, fraction: str) -> str:
    return (whole or "0") + (f".{fraction}" if fraction else "")


def _is_exponent(token: str) -> bool:
    return token[0] in "Ee" and len(token) > 1


class _Section:
    """One of the parts of a pattern, which `;` separates: positive, negative, zero."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.scientific = any(map(_is_exponent, tokens))
        self.shift = sum(_SCALING_SIGNS.get(token, 0) for token in tokens)
        shape = "".join(token for token in tokens if token in ("0", "#", ",", "."))
        before, _, after = shape.partition(".")
        before = before.lstrip(",")
        # Commas between digits group thousands; those after the last one divide by a thousand.
        self.grouped = "," in before.rstrip(",")
        self.shift -= 3 * (len(before) - len(before.rstrip(",")))
        self.whole_places = before.replace(",", "")
        self.fraction_places = after.replace(",", "").replace(".", "")

    def fit(self, magnitude: _Digits) -> _Digits:
        magnitude = magnitude.shifted(self.shift)
        whole_digits = len(self.whole_places) if self.scientific else magnitude.point
        return magnitude.rounded(whole_digits + len(self.fraction_places))

    def write(self, magnitude: _Digits) -> str:
        exponent = 0
        if self.scientific and magnitude.digits:
            exponent = magnitude.point - len(self.whole_places)
            magnitude = magnitude.shifted(-exponent)
        fraction = magnitude.fraction.ljust(len(self.fraction_places.rstrip("#")), "0")
        surplus, places = self._whole_digits(magnitude.whole)
        fillings = iter([*places, *fraction])
        point = "." if fraction and self.fraction_places else ""
        exponent_written = False
        pieces = []
        for token in self.tokens:
            if token in ("0", "#"):
                pieces += [surplus, next(fillings, "")]
                surplus = ""
            elif token == ".":
                pieces += [surplus, point]
                surplus = point = ""
            elif _is_exponent(token) and not exponent_written:
                plus = "+" if "+" in token else ""
                sign = "-" if exponent < 0 else plus
                pieces += [token[0], sign, str(abs(exponent)).zfill(min(token.count("0"), 10))]
                exponent_written = True
            elif token[0] in "'\"":
                pieces.append(token[1:].removesuffix(token[0]))
            elif token != ",":
                pieces.append(token.removeprefix("\\"))
        return "".join(pieces)

    def _whole_digits(self, whole: str) -> tuple[str, list[str]]:
        """The digits for which the pattern has no place, and what fills each of its places."""
        required = self.whole_places if self.scientific else self.whole_places.lstrip("#")
        digits = list(whole.zfill(len(required)))
        if self.grouped:
            for index in range(len(digits) - 4, -1, -3):
                digits[index] += ","
        extra = len(digits) - len(self.whole_places)
        if extra > 0:
            return "".join(digits[:extra]), digits[extra:]
        return "", [""] * -extra + digits


def _by_pattern(number: float, pattern: str) -> str:
    sections: list[list[str]] = [[]]
    for token in re.findall(_PATTERN_TOKEN, pattern):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    positive, negative, zero = [*sections, [], []][:3]
    section = _Section(negative if negative and number < 0 else positive)
    is_int = isinstance(number, int)
    magnitude = section.fit(_significant(abs(number), 19 if is_int else _PATTERN_PRECISION))
    if not magnitude.digits:
        section = _Section(zero or positive)
    text = section.write(magnitude)
    is_signed = section.tokens is positive and (magnitude.digits or not is_int)
    return _sign(number) + text if is_signed and (text or magnitude.point) else text
