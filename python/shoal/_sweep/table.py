"""The results of a sweep as a tidy table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from shoal._sweep.runner import Result


def _cell(value: Any) -> Any:
    """Lists become tuples, so that rows can be grouped by them."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return tuple(map(_cell, value)) if isinstance(value, list | tuple) else value


def _summary(series: Mapping[str, list[float]]) -> dict[str, float]:
    row = {}
    for name, values in series.items():
        if name != "time":
            row[f"{name}_mean"], row[f"{name}_var"] = float(np.mean(values)), float(np.var(values))
    return row


def table_of(
    labels: Sequence[Mapping[str, Any]], results: Sequence[Result], series: bool
) -> pd.DataFrame:
    rows = []
    for label, result in zip(labels, results, strict=True):
        shared = {path: _cell(value) for path, value in label.items()}
        shared |= {"state_hash": result.state_hash, "error": result.error}
        if series and not result.error:
            samples = zip(*result.series.values(), strict=True)
            rows += [shared | dict(zip(result.series, sample, strict=True)) for sample in samples]
        else:
            rows.append(shared | _summary(result.series))

    table = pd.DataFrame(rows)
    first = [*dict.fromkeys(path for label in labels for path in label if path != "seed"), "seed"]
    last = ["state_hash", "error"]
    measured = [name for name in table.columns if name not in (*first, *last)]
    return table.reindex(columns=[*first, *measured, *last]).astype(dict.fromkeys(last, "string"))
