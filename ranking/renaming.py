"""Carrying a fit over to the same board under other keys."""

from collections.abc import Mapping
from typing import Any

from ranking.hyperparameters import Hyperparameters

Names = Mapping[str, str]  # old key: new key


def renamed(stored: Mapping[str, Any], items: Names, criteria: Names, people: Names) -> dict:
    """What has no new key is dropped."""

    def rekeyed(values: Mapping[str, Any], names: Names) -> dict[str, Any]:
        return {names[key]: value for key, value in values.items() if key in names}

    Hyperparameters.parse(stored)  # raises if this is not a fit
    correlations = "shared_correlation", "taste_correlation"
    keyed = {"loadings": items, "changes": items, "people": people}
    keyed |= dict.fromkeys(correlations, criteria)
    result = {k: rekeyed(v, keyed[k]) if k in keyed else v for k, v in stored.items()}
    for name in result.keys() & {*correlations, "changes"}:
        result[name] = {k: rekeyed(v, criteria) for k, v in result[name].items()}
    return result
