"""The network of shared topics of the countries paper."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import scipy
from numpy.typing import NDArray

from sygno_fast.io.details import id_column
from sygno_fast.io.graphs.weights import parse_weight
from sygno_fast.io.layout import Layout
from sygno_fast.io.tables import Table, concatenate, open_tables
from sygno_fast.io.tables.values import id_key, to_integer, to_number
from sygno_fast.io.topics import TOPIC_WORDS, guess_topics
from sygno_fast.model import Dropped, Graph, Origin, TopicCounts
from sygno_fast.model.arrays import summed_matrix
from sygno_fast.networks.pair_counts import MOST_MEMBERS
from sygno_fast.runtime import InputError, Option, as_list, share

if TYPE_CHECKING:
    import pandas as pd


class TopicNetwork(Graph):
    """A `Graph` of entities that knows the topics behind its edges.

    Make one with `topic_network`.

    Attributes
    ----------
    origin : Origin
        Its ``topics`` holds how often each entity used each topic.

    Examples
    --------
    >>> rows = {"entity": list("abcc"), "topic": list("xyxy"), "count": [1, 5, 1, 1]}
    >>> topic_network(rows).topics(["b", "c"])["weight"].to_dict()
    {'y': 6.0}
    """

    def topics(self, entities: Iterable[Hashable]) -> "pd.DataFrame":
        """List the topics that some entities share, the heaviest first.

        Parameters
        ----------
        entities : iterable
            The two ends of an edge, or the members of a community. One entity alone gets all its
            topics, with its own counts as their weights.

        Returns
        -------
        pandas.DataFrame
            A row for each topic. ``entities`` is how many of these entities used it, ``count`` is
            how often, ``weight`` is what it adds to the edges among them before the weights are
            divided by their total, and ``lift`` is its share of their counts over its share of
            everybody's.
        """
        return cast(TopicCounts, self.origin.topics).shared(entities)


def _counts(rows: Table, layout: Layout) -> NDArray[np.float64]:
    """Read the column of counts.

    If every count is text that can be a whole number, ``7,206`` is 7206. So is ``7.206`` in a file
    with semicolons, whose decimal mark is usually the comma; elsewhere it is refused.
    """
    decimal, cells = layout.options.get("decimal"), rows.columns["count"].values
    whole = decimal is None and all(
        isinstance(cell, str) and to_integer(cell) is not None for cell in cells
    )
    if whole and layout.separator != ";":
        for cell in (c for c in cells if "." in c and to_number(c) not in (None, to_integer(c))):
            raise InputError(
                f"the count {cell!r} could have decimals or thousands; give the decimal mark with ",
                Option("decimal"),
            )

    def parse(cell: Any) -> float:
        with suppress(ValueError):
            number = to_integer(cell) if whole else parse_weight(cell, decimal)
            if number is not None and number >= 0:
                return number
        raise ValueError("a number, 0 or more")

    return rows.parse("count", parse).to_array(np.float64)


def topic_network(
    table: Any,
    *,
    entity: str | None = None,
    topic: str | None = None,
    count: str | None = None,
    exclude: Iterable[Hashable] = (),
    max_topic_share: float = 1,
    strongest_edges: float = 1,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    header: bool | int | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    short_rows: str | None = None,
    decimal: str | None = None,
) -> TopicNetwork:
    """Join two entities by the sum of both their counts over the topics that they share.

    The weights are divided by their total, so that they sum to 1.

    Parameters
    ----------
    table : path, list of paths, frame or dict of columns
        Rows of entity, topic and count, in any file, folder or frame that `read_votes` takes.
        Repeated rows are summed. There may be at most 20,000 entities.
    entity : str, optional
        The column of entities, such as countries, if its name is not a usual one.
    topic : str, optional
        The column of topics, if its name is not a usual one.
    count : str, optional
        The column of counts, if its name is not a usual one. In a table of two columns, each row
        counts 1.
    exclude : hashable or iterable, default ()
        Entities to leave out, such as one that is the sum of others.
    max_topic_share : float, default 1
        Topics that more than this share of the entities have are left out.
    strongest_edges : float, default 1
        The share of the edges to keep, from the heaviest down. Ties at the cut are all kept.
    encoding : str, optional
        The encoding of a text file that is not UTF-8, UTF-16 or Windows-1252.
    separator : str, optional
        The character between the columns of a text file. By default it is told from the rows.
    sheet : str, optional
        The sheet of a spreadsheet, or the object in an R file, if there are several.
    header : bool or int, optional
        Whether the table has a header, or how many rows it has. With none, the columns are named
        ``"column 1"`` and so on.
    skip_rows : int, optional
        How many lines are above the header. By default, titles and comments are skipped.
    skip_footer : int, optional
        How many rows to leave out at the end, not counting blank ones.
    short_rows : {"error", "fill"}, optional
        Whether a row with too few fields is an error, which is the default, or ends in blanks.
    decimal : {".", ","}, optional
        The decimal mark in counts that are text. The other mark may then group thousands.

    Returns
    -------
    TopicNetwork
        A graph of the entities, whose ``topics`` method gives the topics behind any edge.

    References
    ----------
    .. [1] "Quantifying Global Networks of Exchange through the Louvain Method".

    Examples
    --------
    >>> rows = {"entity": list("abcc"), "topic": list("xyxy"), "count": [1, 5, 1, 1]}
    >>> topic_network(rows).adjacency.toarray()[2].tolist()
    [0.25, 0.75, 0.0]
    """
    asked = {"entity": entity, "topic": topic, "count": count}
    shared: dict[str, Any] = {"encoding": encoding, "separator": separator, "sheet": sheet}
    shared |= {"header": header, "skip_rows": skip_rows, "skip_footer": skip_footer}
    sources = open_tables(table, TOPIC_WORDS, short_rows=short_rows, decimal=decimal, **shared)
    layouts = [guess_topics(source, asked) for source in sources]
    rows = concatenate(
        [
            source.read_as({r: layout.options[r] for r in asked if r in layout.options}, typed=True)
            for source, layout in zip(sources, layouts, strict=True)
        ]
    )
    typed = all(source.typed for source in sources)
    entity_column, topic_column = (
        id_column(rows, name, typed).ranked() for name in ("entity", "topic")
    )
    if len(entity_column.values) > MOST_MEMBERS:
        raise ValueError(
            f"{len(entity_column.values):,} entities are past the limit of {MOST_MEMBERS:,} "
            "for work on all pairs"
        )
    amounts = _counts(rows, layouts[0]) if "count" in rows.columns else np.ones(len(rows))
    shape = len(entity_column.values), len(topic_column.values)
    counts = summed_matrix(amounts, entity_column.codes, topic_column.codes, shape)

    keys = [id_key(name) for name in entity_column.values]
    unwanted = {id_key(name): name for name in as_list(exclude)}
    if unknown := unwanted.keys() - set(keys):
        raise ValueError(f"there is no entity {unwanted[unknown.pop()]!r} to exclude")
    kept = np.array([key not in unwanted for key in keys])
    entities = tuple(name for name, keep in zip(entity_column.values, kept, strict=True) if keep)
    excluded = tuple(
        name for name, keep in zip(entity_column.values, kept, strict=True) if not keep
    )
    counts = counts[kept]
    rare = (counts > 0).sum(axis=0) <= share("max_topic_share", max_topic_share) * len(entities)
    counts = counts[:, rare]
    notes = []
    if not rare.all():
        notes.append(f"{(~rare).sum():,} common topics were dropped")

    # Entry (i, j) is the sum of i's counts over the topics that j has too.
    one_way = counts @ (counts > 0).T.astype(np.float64)
    pairs = scipy.sparse.triu(one_way + one_way.T, 1).tocoo()
    strong = np.ones(pairs.nnz, bool)
    if pairs.nnz and share("strongest_edges", strongest_edges) < 1:
        strong = pairs.data >= np.quantile(pairs.data, 1 - strongest_edges)
        notes.append(f"{(~strong).sum():,} weak edges were dropped")
    weights = pairs.data[strong]
    graph = Graph.from_arrays(
        entities, pairs.row[strong], pairs.col[strong], weights / (weights.sum() or 1)
    )
    topics = [name for name, keep in zip(topic_column.values, rare, strict=True) if keep]
    return TopicNetwork(
        nodes=entities,
        core=graph.core,
        loops=graph.loops,
        title=sources[0].title,
        notes=tuple(notes),
        read_as=str(layouts[0]),
        dropped=(Dropped("excluded", excluded),) if excluded else (),
        origin=Origin("topics", topics=TopicCounts(entities, topics, counts)),
    )
