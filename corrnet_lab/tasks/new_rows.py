"""Reading the files of `task=apply`, for a saved model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.pretrained.hub import name_of, pinned_name, revision_of
from corrnet_lab.data.user_files.conditions import condition_for, with_condition
from corrnet_lab.data.user_files.formats import read_table
from corrnet_lab.data.user_files.joining import Items, join
from corrnet_lab.data.user_files.names import counted, listed
from corrnet_lab.data.user_files.per_file import reading
from corrnet_lab.data.user_files.picture_folders import with_picture_ids
from corrnet_lab.data.user_files.raw_views import read_raw, with_features
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.tasks.embedding_files import lacking_condition


@dataclass(frozen=True)
class NewRows:
    """The `tables` of the given views and, for a model that removes one, the `conditions` of their rows."""

    settings: FileSettings
    tables: dict[int, Table]
    conditions: dict[int, pd.DataFrame]
    notes: list[str]

    def usable(self, view: int) -> np.ndarray:
        """Whether each row has values, and any condition."""
        usable = ~lacking_condition(self.conditions.get(view), self.tables[view].n_rows)
        usable[self.tables[view].empty] = False
        return usable

    def prepared(self, model: Prepared, view: int) -> Any:
        """The usable rows as the model takes them, or None for a view that is not given."""
        if view not in self.tables:
            return None
        usable = self.usable(view)
        condition = self.conditions[view][usable].reset_index(drop=True) if self.conditions else None
        return model.preparation_.applied(self.tables[view].without(np.flatnonzero(~usable)).view, view, condition)

    def joined(self) -> Items | None:
        """Which rows are the same item. Without ids, files of different lengths have no item in common."""
        tables = list(self.tables.values())
        if any(table.ids is None for table in tables) and len({table.n_rows for table in tables}) > 1:
            return None
        return _joined(tables, self.settings)


def read_new_rows(model: Prepared, given: FileSettings) -> NewRows:
    inner, known = model.model_, model.preparation_.condition
    settings = given.changed(impute="mean" if inner.fill_values_ else None)
    if given.impute and not inner.fill_values_:
        raise CorrNetLabError("The saved model has no values to impute. Fit it with dataset.impute=mean.")
    if known and not given.condition:
        raise CorrNetLabError(
            f"The saved model removes a condition ({listed(known['names'])}), so the new rows need theirs. "
            "Set dataset.condition as for the fit."
        )
    if given.condition and not known and inner.n_encoded != 2:
        raise CorrNetLabError("The saved model was fitted without a condition. Leave out dataset.condition.")
    if len(files := settings.files()[: len(settings.views)]) > inner.n_views:
        raise CorrNetLabError(f"The saved model has {inner.n_views} views, and {len(files)} are listed.")
    if not (encoded := {view: file for view, file in enumerate(files[: inner.n_encoded]) if file}):
        raise CorrNetLabError(f"{type(inner).__name__} embeds only its first {inner.n_encoded} views; give one.")
    settings = settings.changed(encoders=[_encoder(inner, settings, view) for view in range(len(files))])
    read = [_read(model.preparation_.views[view], view, file, settings) for view, file in encoded.items()]
    # Only labels and a condition need to know which rows are one item.
    named = with_picture_ids(read, settings if known or inner.classifier_ else settings.changed(pairing="position"))
    tables = {view: with_features(table, settings.encoder(view)) for view, table in zip(encoded, named, strict=True)}
    new = NewRows(settings, tables, {}, [note for table in tables.values() for note in table.notes])
    return _with_conditions(new, known["names"]) if known else new


def _encoder(model: Any, settings: FileSettings, view: int) -> str | None:
    """That of the fit. One that is named must have the same revision, as a folder that was moved does."""
    ours = model.encoders_[view] if model.encoders_ else None
    if settings.encoders is None or not settings.views[view]:
        return ours
    if not (given := settings.encoder(view)):
        return None
    if not ours:
        raise CorrNetLabError(f"The saved model has no encoder for view {view + 1}. Leave out dataset.encoders.")
    if given != name_of(ours) and revision_of(given := pinned_name(given)) != revision_of(ours):
        raise CorrNetLabError(f"The saved model's view {view + 1} needs {ours}. Leave out dataset.encoders.")
    return ours if given == name_of(ours) else given


def _with_conditions(new: NewRows, names: list[str]) -> NewRows:
    settings, tables = new.settings, list(new.tables.values())
    if settings.condition_file and (file := settings.files()[-1]):
        tables.append(_read({"names": names, "is_text": False}, len(settings.views), file, settings))
    items = with_condition(_joined(tables, settings), settings, names)
    conditions = {view: condition_for(items, place) for place, view in enumerate(new.tables)}
    notes = list(new.notes)
    for place, (view, condition) in enumerate(conditions.items()):
        if (lacking := lacking_condition(condition, len(condition))).all():
            raise CorrNetLabError(f"No row of {new.tables[view].file} has a condition. Their ids must match.")
        if lacking.any():
            ids, file = items.ids[items.places[place][lacking]], new.tables[view].file
            notes.append(f"{file} has {counted(len(ids), 'row')} with no condition ({listed(ids)}), left empty.")
    return replace(new, conditions=conditions, notes=notes)


def _joined(tables: list[Table], settings: FileSettings) -> Items:
    """Every row stays, since each has a row in the output."""
    whole = [replace(table, spacers=table.spacers[:0], open_ended=False) for table in tables]
    return join(whole, settings.changed(keep="all"))


def _read(columns: dict[str, Any], place: int, file: File, settings: FileSettings) -> Table:
    with reading(settings, place) as for_file:
        is_text, is_raw = columns["is_text"], settings.encoder(place)
        table = read_raw(file, for_file) if is_raw else read_table(file, for_file, columns["names"] or [], is_text)
    if settings.empty_rows == "skip" and len(table.spacers):
        table.notes.append(f"Left out of {file}: {counted(len(table.spacers), 'blank row')}.")
        table = table.without(table.spacers)
    if len(table.empty):
        ids = table.numbers if table.ids is None else table.ids
        fate = "embedded as no words" if is_text else "imputed" if settings.impute else "written as empty cells"
        table.notes.append(
            f"{file} has {counted(len(table.empty), 'row')} with no value ({listed(ids[table.empty])}), {fate}."
        )
    return table
