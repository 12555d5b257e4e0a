"""Rows in aligned columns, without borders, so that they can be searched and cut."""

from bicepvm.cli.output import Line, printable


def table_lines(headings: list[str], rows: list[list[str]]) -> list[Line]:
    # Escapes take room, so they are written before the columns are measured.
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]

    def text(row: list[str]) -> str:
        return "  ".join(map(str.ljust, row, widths)).rstrip()

    return [((text(headings), "bold"),), *((text(row),) for row in rows)]
