"""The logistic regression behind relevance, in which a term can only ever count in its own direction."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit

ANCHOR_RATE = 0.04  # The share of links that a crawl finds on topic; the corpus has far more.
LOOSENESS = 8  # The inverse strength of the pull towards zero.


def fit_logistic(rows, cues=None):
    """A scorer's bias and feature weights, and the weights of the columns of `cues`."""
    names = sorted({name for row in rows for name in row.features})
    dense = sparse.csr_matrix([[10.0, *(row.features.get(name, 0) for name in names)] for row in rows])
    matrix = dense if cues is None else sparse.hstack([dense, cues]).tocsr()
    labels, importance = np.array([row.label for row in rows]), np.array([row.weight for row in rows])

    def loss(weights):
        odds = matrix @ weights
        value = importance @ (np.logaddexp(0, odds) - labels * odds) + weights @ weights / (2 * LOOSENESS)
        return value, matrix.T @ (importance * (expit(odds) - labels)) + weights / LOOSENESS

    signs = [(None, 0) if name.endswith(("against", "breadth")) else (0, None) for name in names]
    bounds = [(None, None), *signs, *[(None, None)] * (matrix.shape[1] - dense.shape[1])]
    found = minimize(loss, np.zeros(matrix.shape[1]), jac=True, bounds=bounds, options={"ftol": 1e-7}).x
    features = {name: round(float(weight), 3) for name, weight in zip(names, found[1:], strict=False)}
    to_anchors = logit(ANCHOR_RATE) - logit(np.average(labels, weights=importance))
    scorer = {"bias": round(10 * float(found[0]), 3), "to_anchors": round(float(to_anchors), 3), "features": features}
    return scorer, found[dense.shape[1] :]
