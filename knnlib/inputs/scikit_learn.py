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

    missing: str

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, Any]:
        options = inspect.signature(cls).parameters.values()
        named = [o for o in options if o.kind not in (o.VAR_POSITIONAL, o.VAR_KEYWORD)]
        return {option.name: option.default for option in named}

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

    def get_metadata_routing(self) -> Any:
        """Where scikit-learn routes metadata, ask for any `sample_weight` that is given."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=True)
        return request

    def _tags(self, estimator_type: str, **more: Any) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        inputs = InputTags(allow_nan=self.missing == "fill")
        return Tags(estimator_type, TargetTags(required=True), input_tags=inputs, **more)

    def _record_features(self, count: int, names: list[Any]) -> None:
        self.n_features_in_ = count
        vars(self).pop("feature_names_in_", None)
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)

    def _check_features(self, count: int) -> None:
        if count != self.n_features_in_:
            raise ValueError(
                f"X has {count} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            try:
                from sklearn.exceptions import NotFittedError
            except ImportError:
                NotFittedError = ValueError
            raise NotFittedError(f"This {type(self).__name__} is not fitted: call fit(X, y) first.")


class Classifier(Estimator):
    _estimator_type = "classifier"  # which scikit-learn read before it had tags

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        return self._tags("classifier", classifier_tags=ClassifierTags())


class Regressor(Estimator):
    _estimator_type = "regressor"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags

        return self._tags("regressor", regressor_tags=RegressorTags())


def flat_target(y: Any) -> Any:
    """`y`, or its one column. The wording of both messages is what scikit-learn tests for."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if np.asarray(y).shape[1:] == (1,):
        message = "A column-vector y was passed when a 1d array was expected. It was flattened."
        warnings.warn(message, DataConversionWarning, stacklevel=3)
        return [row[0] for row in y] if isinstance(y, list) else np.asanyarray(y)[:, 0]
    return y
