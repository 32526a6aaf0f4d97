"""The results of a sweep as a tidy table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from shoal._sweep.runner import Result, Sample


def _cell(value: Any) -> Any:
    """Lists become tuples, so that rows can be grouped by them."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return tuple(map(_cell, value)) if isinstance(value, list | tuple) else value


def _value(sample: Any) -> Any:
    return np.array(sample) if np.ndim(sample) > 0 else float(sample)


def _summary(series: Mapping[str, list[Sample]]) -> dict[str, Any]:
    """Arrays are averaged element by element. Those whose shape changes have no mean."""
    row: dict[str, Any] = {}
    for name, samples in series.items():
        if len({np.shape(sample) for sample in samples}) > 1:
            row[name] = [_value(sample) for sample in samples]
        elif name != "time":
            values = np.array(samples)
            row[f"{name}_mean"] = _value(values.mean(axis=0))
            row[f"{name}_var"] = _value(values.var(axis=0))
    return row


def table_of(
    labels: Sequence[Mapping[str, Any]], results: Sequence[Result], series: bool
) -> pd.DataFrame:
    rows = []
    for label, result in zip(labels, results, strict=True):
        shared = {path: _cell(value) for path, value in label.items()}
        shared |= {"state_hash": result.state_hash, "error": result.error}
        if series and not result.error:
            columns = (
                [np.array(s) if isinstance(s, list) else s for s in column]
                for column in result.series.values()
            )
            samples = zip(*columns, strict=True)
            rows += [shared | dict(zip(result.series, sample, strict=True)) for sample in samples]
        else:
            rows.append(shared | _summary(result.series))

    table = pd.DataFrame(rows)
    first = [*dict.fromkeys(path for label in labels for path in label if path != "seed"), "seed"]
    last = ["state_hash", "error"]
    measured = [name for name in table.columns if name not in (*first, *last)]
    return table.reindex(columns=[*first, *measured, *last]).astype(dict.fromkeys(last, "string"))
