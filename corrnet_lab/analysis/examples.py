"""Held-out texts and pictures with the partners that a model finds for them, for the report."""

import base64
import io
from pathlib import Path
from typing import Any

from corrnet_lab.analysis.cross_validation import CrossValidation
from corrnet_lab.data.pretrained.pictures import opened
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.numerics.blocks import limited

N_SHOWN, THUMBNAIL, SHOWN_LETTERS = 5, 128, 200


def example_pairs(result: CrossValidation, views: PairedViews) -> list[dict[str, Any]]:
    """For the first two views in each direction, evenly spaced rows, whether their partners were found or not."""
    if all(table.raw is None for table in views.tables[:2]):
        return []

    def item(view: int, row: int) -> dict[str, str]:
        raw, name = views.tables[view].raw, {"id": str(views.ids[row])}
        place = views.file_rows[view, row]
        return name if raw is None else name | _shown(raw[place])

    return [
        {
            "views": [source, 1 - source],
            "rows": [
                {"query": item(source, row), "found": item(1 - source, found), "right": bool(row == found)}
                | {"partner": None if row == found else item(1 - source, row)}
                for row, found in limited(pairs, N_SHOWN)
            ],
        }
        for source, pairs in enumerate(result.nearest)
    ]


def _shown(raw: str | Path) -> dict[str, str]:
    if isinstance(raw, str):
        return {"text": raw if len(raw) <= SHOWN_LETTERS else raw[:SHOWN_LETTERS] + "…"}
    picture, file = opened(raw), io.BytesIO()
    picture.thumbnail((THUMBNAIL, THUMBNAIL))
    picture.save(file, "JPEG", comment=b"")
    return {"picture": base64.b64encode(file.getvalue()).decode()}
