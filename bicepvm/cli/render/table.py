"""Rows in aligned columns, without borders, so that they can be searched and cut."""

from bicepvm.cli.output import Line


def table_lines(headings: list[str], rows: list[list[str]]) -> list[Line]:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]

    def text(row: list[str]) -> str:
        return "  ".join(map(str.ljust, row, widths)).rstrip()

    return [((text(headings), "bold"),), *((text(row),) for row in rows)]
