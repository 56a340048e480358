"""Predicted labels and nearest partners as CSV files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.analysis.labels import predict_labels
from corrnet_lab.analysis.partners import nearest_partners
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.models.views import rows_of
from corrnet_lab.tasks.embedding_files import EMBEDDING_PREFIX, TEXTS_PREFIX, id_name, ids_of, write_table
from corrnet_lab.tasks.new_rows import NewRows

# Comparing so many pairs of rows takes several seconds.
MAX_PAIRS = 10**9


def write_labels(model: Prepared, new: NewRows, folder: Path) -> str:
    """A row for each item, from all the views that it has."""
    ids, rows = _items(new)
    views, ready, parts = list(new.tables), [new.prepared(model, view) for view in new.tables], []
    for present in filter(np.any, np.unique(rows >= 0, axis=1).T):
        items = np.flatnonzero((present == (rows >= 0).T).all(axis=1))
        given = {views[n]: _plain(rows_of(ready[n], rows[n, items])) for n in np.flatnonzero(present)}
        found = predict_labels(model.model_, [given.get(view) for view in range(model.model_.n_views)])
        parts.append(found.assign(views="+".join(str(view + 1) for view in given)).set_axis(items))
    index = pd.Index(ids, name=id_name(new.tables[views[0]], new.settings, views[0]))
    return write_table(folder / "labels.csv", pd.concat(parts).reindex(range(len(ids))).set_axis(index))


def _items(new: NewRows) -> tuple[np.ndarray, np.ndarray]:
    """Their ids and, for each given view and item, its place among the usable rows, or -1."""
    ends = np.cumsum([table.n_rows for table in new.tables.values()])
    places = items.places if (items := new.joined()) else np.split(np.arange(ends[-1]), ends[:-1])
    rows = np.full((len(places), max(map(np.max, places)) + 1), -1)
    ids = np.empty(rows.shape[1], object)
    for own, view, at in reversed(list(zip(rows, new.tables, places, strict=True))):  # the first file's spelling stays
        usable = new.usable(view)
        own[at[usable]], ids[at] = np.arange(usable.sum()), ids_of(new.tables[view])
    return ids, rows


def _plain(rows: Any) -> Any:
    return rows.reset_index(drop=True) if isinstance(rows, pd.DataFrame) else rows


def write_partners(
    model: Any, given: Mapping[int, Path], training: Mapping[int, Path], n_partners: int, notes: list[str]
) -> list[str]:
    """For each `given` embedding file, the nearest rows of each other view: given ones, or else `training` ones."""
    paths, written = dict(sorted({**training, **given}.items())), []
    if lacking := [str(view + 1) for view in range(model.n_encoded or model.n_views) if view not in paths]:
        notes.append(
            f"No partners are listed in view {' or '.join(lacking)}: its embedding file is not beside the model."
        )
    codes = {view: _read_codes(path, model) for view, path in paths.items()} if len(paths) > 1 else {}
    for source in given if codes else ():
        parts = []
        for target in (view for view in codes if view != source):
            queries, candidates = codes[source], codes[target]
            if len(queries) * len(candidates) > MAX_PAIRS:
                notes.append(
                    f"No partners are listed for {len(queries):,} rows among {len(candidates):,}. Give fewer at a time."
                )
                continue
            places, distances = nearest_partners(queries, candidates, n_partners)
            found = {"view": target + 1, "among": "given" if target in given else "training"}
            ranks = np.tile(np.arange(places.shape[1]) + 1, len(places))
            columns = found | {
                "rank": ranks,
                "partner": candidates.index[places.ravel()],
                "distance": distances.ravel(),
            }
            if (
                texts := paths[target].with_name(paths[target].name.replace(EMBEDDING_PREFIX, TEXTS_PREFIX, 1))
            ).exists():
                known = pd.read_csv(texts, index_col=0, dtype=str, keep_default_na=False)["text"]
                columns["text"] = known.reindex(columns["partner"]).to_numpy()
            parts.append(pd.DataFrame(columns, queries.index.repeat(places.shape[1])))
        path = given[source].with_name(given[source].name.replace(EMBEDDING_PREFIX, "partners_", 1))
        written += [write_table(path, pd.concat(parts))] if parts else []
    return written


def _read_codes(path: Path, model: Any) -> pd.DataFrame:
    """The codes of a model that does not centre them, as those of older files may not be, lose their mean."""
    table = pd.read_csv(path, index_col=0, dtype={0: str}, keep_default_na=False, na_values=[""]).dropna()
    return table if model.centred or model.rotation_ else table - table.mean()
