"""What lets an estimator work inside scikit-learn, without depending on it."""

import inspect
import warnings
from functools import cache
from typing import Any, Self

import numpy as np


class DataConversionWarning(UserWarning):
    """Input had to be reshaped."""


class Estimator:
    """An object whose options are the arguments of its `__init__`, stored under the same names."""

    _estimator_type: str

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, Any]:
        return {name: option.default for name, option in inspect.signature(cls).parameters.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options, by name."""
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self, **options: Any) -> Self:
        """Change options. They take effect at the next `fit`."""
        if unknown := options.keys() - self._defaults().keys():
            raise ValueError(
                f"{type(self).__name__} has no option {unknown.pop()!r}. "
                f"Its options are {list(self._defaults())}."
            )
        vars(self).update(options)
        return self

    def __repr__(self) -> str:
        shown = [
            f"{name}={getattr(value, '__name__', None) or repr(value)}"
            for name, value in self.get_params().items()
            if name == "k" or repr(value) != repr(self._defaults()[name])
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        tags = Tags(self._estimator_type, TargetTags(required=True))
        tags.input_tags.allow_nan = self.get_params()["missing"] == "fill"
        if self._estimator_type == "classifier":
            tags.classifier_tags = ClassifierTags()
        else:
            tags.regressor_tags = RegressorTags()
        return tags

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            try:
                from sklearn.exceptions import NotFittedError
            except ImportError:
                NotFittedError = ValueError
            raise NotFittedError(f"This {type(self).__name__} is not fitted: call fit(X, y) first.")


def flat_target(y: Any) -> Any:
    """`y`, or its one column. The wording of both messages is what scikit-learn tests for."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if np.asarray(y).shape[1:] == (1,):
        message = "A column-vector y was passed when a 1d array was expected. It was flattened."
        warnings.warn(message, DataConversionWarning, stacklevel=3)
        return [row[0] for row in y] if isinstance(y, list) else np.asanyarray(y)[:, 0]
    return y
