"""What the tests of the lessons' claims share."""

import numpy as np


def moves(trace):
    return np.diff(trace.path, axis=0)


def radii(trace):
    return np.hypot(*trace.path.T)


def outcomes(runs):
    return [run.outcome for run in runs]
