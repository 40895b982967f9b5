"""The built-in data. It is generated, not measured, and saved links depend on every digit."""

import numpy as np

from landscapes.regression import Dataset

_draws = np.random.RandomState(4)
_x, _u = _draws.uniform(0.5, 6.5, 40).round(1), _draws.uniform(0, 5, 60).round(1)

# Forty points near a line, and sixty from a logistic model.
LINE = Dataset(_x, (0.9 * _x + 2 + _draws.normal(0, 0.7, 40)).round(1), ("x", "y"))
_chance = 1 / (1 + np.exp(4 - 1.6 * _u))
CLASSES = Dataset(_u, np.where(_draws.rand(60) < _chance, 1.0, 0), ("x", "y"))
