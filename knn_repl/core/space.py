"""The training rows with their scaling and metric: everything that a distance depends on."""

import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints, in_cache, laid_out, pick, slices
from knn_repl.core.exact import Decimals, endless_decimals, long_decimals
from knn_repl.core.leaving_out import LeavingOut
from knn_repl.core.metrics import metric_for
from knn_repl.core.missing import fill, typical_values
from knn_repl.core.paper import PaperScaling, Sums, sums_of
from knn_repl.core.rules import Rules
from knn_repl.core.scaling import BY_DEVIATION, Scaling, fit_scaling, summarise


class Queries(NamedTuple):
    """Queries and their scaling. In leave-one-out, each is a training row that is taken out."""

    values: Floats
    scaling: Scaling
    left_out: Ints | None = None
    typical: Floats | None = None  # for each query, what the other rows fill missing values with

    def take(self, which: Ints) -> "Queries":
        """Some of the queries. One may be taken several times."""
        left_out = None if self.left_out is None else self.left_out[which]
        typical = None if self.typical is None else self.typical[which]
        return Queries(pick(self.values, which), self.scaling.take(which), left_out, typical)


class Space:
    """Measures from queries to training rows: quickly in floats, or slowly on paper."""

    def __init__(self, given: Floats, rules: Rules, weights: Floats, text: Flags) -> None:
        self.given = self.rows = given
        self.text, self.metric = text, metric_for(rules.metric)
        if rules.missing == "fill" and np.isnan(given.min()):
            self.rows = laid_out(fill(given, self.typical))
        summary, words = summarise(self.rows, rules.scale), text | self.metric.as_words
        self.scaling = fit_scaling(summary, len(given), rules.scale, weights, words)

    @cached_property
    def typical(self) -> Floats:
        """Each feature's median, or its commonest word."""
        return typical_values(self.given, self.text)

    def without(self, features: Flags) -> "Space":
        """This space with weight 0 for some features."""
        space = copy.copy(self)
        space.scaling = replace(self.scaling, weights=self.scaling.weights * ~features)
        return space

    @cached_property
    def leaving_out(self) -> LeavingOut:
        """What leave-one-out needs to know."""
        return LeavingOut(self.given, self.text, self.scaling.kind)

    def left_out(self, rows: Ints) -> Queries:
        """Training rows as queries, each filled and scaled as the other rows would have it."""
        values, scaling = pick(self.given, rows), self.scaling
        typical = self.leaving_out.typical(rows)
        if scaling.kind != "none":
            summary = self.leaving_out.summary(rows, typical)
            same_range = (summary.low == scaling.low).all() and (summary.high == scaling.high).all()
            if scaling.kind in BY_DEVIATION or not same_range:
                own = fit_scaling(
                    summary, len(self.rows), scaling.kind, scaling.weights, scaling.text
                )
                scaling = replace(own, size=scaling.size)
        if self.rows is self.given:
            return Queries(values, scaling, rows)
        return Queries(laid_out(fill(values, typical)), scaling, rows, typical)

    def values(self, rows: Ints, queries: Queries) -> Floats:
        """The values of each row, as the query that it is paired with sees them."""
        if queries.typical is None:
            return pick(self.rows, rows)
        return fill(pick(self.given, rows), queries.typical)

    def measure(self, queries: Queries, query: Ints, rows: Ints) -> tuple[Floats, Floats]:
        """For each pair of a query and a row: the length between them, and its rounding error."""
        lengths, errors = np.empty((2, len(rows)))
        for part in in_cache(len(rows), self.rows.shape[1]):
            asked = queries.take(query[part])
            values = self.values(rows[part], asked)
            lengths[part], errors[part] = self.metric.lengths(asked.scaling, values, asked.values)
        return lengths, errors

    def on_paper(self, queries: Queries, query: Ints, rows: Ints) -> Decimals:
        """For each pair of a query and a row: the exact distance, before any root is taken."""
        totals = np.empty(len(rows), object)
        different, position = np.unique(query, return_inverse=True)
        asked = queries.take(different)
        with endless_decimals():
            sums = self._sums(asked)
        with long_decimals():
            scaling = PaperScaling(asked.scaling, sums)
            for part in slices(len(rows), 2000 // self.rows.shape[1]):
                own, each = scaling.take(position[part]), asked.take(position[part])
                totals[part] = self.metric.on_paper(own, self.values(rows[part], each), each.values)
        return totals

    def _sums(self, queries: Queries) -> Sums | None:
        """The exact sums of the rows that each query's scaling is learnt from, if it needs them."""
        if self.scaling.kind not in BY_DEVIATION:
            return None
        sums, missing = self._known_sums, len(self.rows) - self._known_sums.known
        if queries.left_out is not None:
            unknown = np.isnan(self.given[queries.left_out])
            sums, missing = sums.plus(queries.values, unknown - 1), missing - unknown
        if self.rows is self.given:
            return sums
        return sums.plus(self.typical if queries.typical is None else queries.typical, missing)

    @cached_property
    def _known_sums(self) -> Sums:
        return sums_of(self.given)
