"""Exact k-nearest neighbours: the library behind the book."""

from knnlib import datasets
from knnlib.classify import classify0
from knnlib.distances import pairwise_distances
from knnlib.estimators import KNNClassifier, KNNRegressor
from knnlib.metrics import confusion_matrix, error_interval, error_rate, rmse
from knnlib.neighbours import Neighbors, nearest
from knnlib.report import Report, evaluate
from knnlib.selection import KChoice, choose_k
from knnlib.splitting import make_folds, split
from knnlib.tables import read_table

__version__ = "0.1.0"

__all__ = [
    "KChoice",
    "KNNClassifier",
    "KNNRegressor",
    "Neighbors",
    "Report",
    "choose_k",
    "classify0",
    "confusion_matrix",
    "datasets",
    "error_interval",
    "error_rate",
    "evaluate",
    "make_folds",
    "nearest",
    "pairwise_distances",
    "read_table",
    "rmse",
    "split",
]
