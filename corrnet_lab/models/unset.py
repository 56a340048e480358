"""Telling a setting that was left out from one that was given its default value."""

from typing import Any, Self

from sklearn.base import BaseEstimator

from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import settings_of


class TracksUnset(BaseEstimator):
    """The names lie in a slot, so that `vars` has only the settings, and the values stay plain Python ones."""

    __slots__ = ("_left_out",)
    _left_out: set[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        model = super().__new__(cls)
        model._left_out = set(list(settings_of(cls))[len(args) :]) - kwargs.keys()
        return model

    def unset_params(self) -> set[str]:
        """Its own settings that are "auto", or were neither passed to the constructor nor set afterwards."""
        params = self.get_params(deep=False).items()
        return {name for name, value in params if name in self._left_out or (isinstance(value, str) and value == AUTO)}

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):  # the first assignment is the constructor's
            self._left_out = self._left_out - {name}
        super().__setattr__(name, value)

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        twin._left_out = self._left_out
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_left_out": self._left_out}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
