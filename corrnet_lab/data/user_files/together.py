"""Reading all the views at once, since one file's header may say what another's rows are."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import pandas as pd

from corrnet_lab.data.user_files.formats import read_source
from corrnet_lab.data.user_files.names import match_key
from corrnet_lab.data.user_files.orientation import oriented
from corrnet_lab.data.user_files.per_file import of_file, owner_and_column, reading
from corrnet_lab.data.user_files.picture_folders import with_picture_ids
from corrnet_lab.data.user_files.raw_views import read_raw
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.data.user_files.tabulating import table_of
from corrnet_lab.errors import CorrNetLabError


def read_tables(settings: FileSettings) -> list[Table]:
    """Each file has a thread, so that the checks of one run while another is parsed."""
    if None in (files := settings.files()):
        raise CorrNetLabError("Training needs every view; null is for task=apply.")

    def source(place: int, file: File) -> Sheet | Table:
        with reading(settings, place) as for_file:
            return read_raw(file, for_file) if settings.encoder(place) else read_source(file, for_file)

    def table(place: int, source: Sheet | Table) -> Table:
        with reading(settings, place) as for_file:
            return table_of(source, for_file) if isinstance(source, Sheet) else source

    places = range(len(files))
    # Threads share the warning filters, so one that restores them would undo what another has just ignored.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning), ThreadPoolExecutor() as pool:
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        sources = list(pool.map(source, places, filter(None, files)))
        tables = list(pool.map(table, places, oriented(sources, [of_file(settings, place) for place in places])))
    headers = {match_key(name) for each in sources if isinstance(each, Sheet) for name in each.names or []}
    _check_named_columns(headers.union(*(each.keys for each in tables)), settings)
    return with_picture_ids(tables, settings)


def _check_named_columns(keys: set[str], settings: FileSettings) -> None:
    dropped = [owner_and_column(settings, name)[1] for name in settings.drop]
    keys = keys | {match_key(settings.column_name(side)) for side in settings.filed_sides}
    for setting, names in (settings.named_columns | {"drop": dropped}).items():
        for name in names:
            if match_key(name) not in keys:
                raise CorrNetLabError(f"No file has the column {str(name)!r}, which dataset.{setting} names.")
