"""Tables of shares."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ._inputs import as_list, columns_of
from ._warn import warn

if TYPE_CHECKING:
    from ._textem import _ShareRow, _ShareSettings

Period = Literal["day", "week", "month", "quarter", "year", "decade", "century"]
DateOrder = Literal["day-first", "month-first"]


class Share(NamedTuple):
    """One topic's or class's share of a group of documents. `pandas.DataFrame` takes a list of these."""

    group: str
    name: Any
    documents: int
    share: float
    low: float | None
    high: float | None
    """The ends of a 95% interval, or `None` if the labels cannot support one."""
    differs: Literal["higher", "lower"] | None
    """How it differs from the share of the other groups together, if that is beyond chance."""
    column: str | None
    within: str | None


def settings_of(
    rows: int, by: Any, within: Any, parts_of: Any, period: Period | None, date_order: DateOrder | None
) -> "_ShareSettings":
    columns, outer = [] if by is None else columns_of(by, rows), None
    if within is not None:
        if not columns:
            raise ValueError("within needs by, the columns to compare inside each of its groups")
        if isinstance(within, str) or len(found := columns_of(within, rows)) != 1:
            raise ValueError("within takes the values of one column, such as within=frame['region']")
        # Its own name could be that of another column.
        outer = "(within)"
        columns.append((outer, found[0][1]))
    continues = []
    if parts_of is not None:
        if isinstance(parts_of, str) or len(texts := as_list(parts_of)) != rows:
            raise ValueError(f"parts_of takes one value for each of the {rows} documents")
        keys = list(zip(texts, *(values for _, values in columns), strict=True))
        continues = [row > 0 and keys[row] == keys[row - 1] for row in range(rows)]
        if rows - sum(continues) != len(set(keys)):
            raise ValueError("the parts of a text must follow each other; sort the rows by parts_of, and then by by")
    return columns, outer, period, date_order, continues


def shares_of(names: Sequence[Any], rows: "list[_ShareRow]", notes: list[str]) -> list[Share]:
    warn(*notes)
    return [Share(row[0], names[row[1]], *row[2:]) for row in rows]
