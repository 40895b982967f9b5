"""Writes scipy_paths.json: the classical methods, and minima under constraints, from SciPy.

The project does not need SciPy. Install it, and run `python tests/reference/make_scipy_paths.py`.
Nothing here imports the code under test.
"""

import json
from pathlib import Path

import numpy as np
import scipy
from scipy import optimize

LOSSES = {
    "rosenbrock": lambda p: optimize.rosen(p),
    "beale": lambda p: sum(
        (c - p[0] + p[0] * p[1] ** k) ** 2 for k, c in [(1, 1.5), (2, 2.25), (3, 2.625)]
    ),
    "booth": lambda p: (p[0] + 2 * p[1] - 7) ** 2 + (2 * p[0] + p[1] - 5) ** 2,
}
STARTS = {"rosenbrock": (-1.5, 2.0), "beale": (1.0, 1.5), "booth": (-0.5, 0.25)}
# As the rows of A and b in Ax ≤ b.
POLYGONS = {
    "diamond:3": ([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 3, 3, 3]),
    "box:-1,0.6,-2,4": ([[-1, 0], [1, 0], [0, -1], [0, 1]], [1, 0.6, 2, 4]),
}


def gradient(f, point):
    """By a complex step, which is exact to rounding."""
    return np.array([f(point + 1e-30j * axis).imag / 1e-30 for axis in np.eye(2)])


def exact_step(f, theta, d):
    """Small strides until the slope turns, and then Brent's method."""

    def slope(a):
        return gradient(f, theta + a * d) @ d

    stride, count = 1e-3 / np.linalg.norm(d), 1
    while slope(count * stride) < 0:
        count += 1
    return optimize.brentq(slope, (count - 1) * stride, count * stride, xtol=1e-300, rtol=1e-15)


def searching(key, f, theta, steps):
    rows, d, before = [theta], None, None
    for t in range(steps):
        g = gradient(f, rows[-1])
        if key == "cg" and t:
            d = -g + max(g @ (g - before) / (before @ before), 0) * d
        else:
            d = -g * np.eye(2)[t % 2] if key == "coordinate" else -g
        rows.append(rows[-1] + exact_step(f, rows[-1], d) * d)
        before = g
    return rows


def frank_wolfe(f, theta, polygon, steps):
    """Algorithm 1 of Jaggi (2013), which counts from 0."""
    rows = [theta]
    for k in range(steps):
        vertex = optimize.linprog(gradient(f, rows[-1]), *polygon, bounds=(None, None)).x
        rows.append((1 - 2 / (k + 2)) * rows[-1] + 2 / (k + 2) * vertex)
    return rows


def shrinking(key, f, theta, rate, strength, steps):
    """Equations 3.1, and 4.1 to 4.3, of Beck and Teboulle (2009)."""
    rows, y, t = [theta], theta, 1.0
    for _ in range(steps):
        moved = y - rate * gradient(f, y)
        rows.append(moved - np.clip(moved, -rate * strength, rate * strength))
        following = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = rows[-1] + (key == "fista") * (t - 1) / following * (rows[-1] - rows[-2])
        t = following
    return rows


def minimum(f, within):
    if within in POLYGONS:
        constraint = optimize.LinearConstraint(POLYGONS[within][0], ub=POLYGONS[within][1])
    else:
        constraint = optimize.NonlinearConstraint(lambda p: p @ p, 0, float(within[5:]) ** 2)
    options = {"constraints": constraint, "method": "SLSQP", "tol": 1e-15}
    return optimize.minimize(f, [0.3, 0.2], jac=lambda p: gradient(f, p), **options).x


def lasso(f, strength):
    """As a smooth problem in the positive and negative parts of θ."""

    def split(parts):
        g = gradient(f, parts[:2] - parts[2:])
        return f(parts[:2] - parts[2:]) + strength * parts.sum(), np.append(g, -g) + strength

    found = optimize.minimize(split, np.zeros(4), jac=True, bounds=[(0, None)] * 4, tol=1e-15).x
    return found[:2] - found[2:]


def paths():
    for name in ("rosenbrock", "beale"):
        f, start = LOSSES[name], np.array(STARTS[name])
        for key, steps in [("exact-line-search", 30), ("cg", 7), ("coordinate", 30)]:
            yield key, f"surface={name}", searching(key, f, start, steps)
        for key in ("ista", "fista"):
            rows = shrinking(key, f, start, 4e-4, 20, 100)
            yield f"{key}:alpha=4e-4", f"surface={name}&l1=20", rows
    for within, polygon in POLYGONS.items():
        rows = frank_wolfe(LOSSES["booth"], np.array(STARTS["booth"]), polygon, 60)
        yield "frank-wolfe", f"surface=booth&within={within}", rows


def minima():
    for name, within in [
        *(("booth", within) for within in ("disc:2", *POLYGONS)),
        ("rosenbrock", "disc:1"),
        ("rosenbrock", "box:-1,0.6,-2,4"),
        ("beale", "disc:2"),
        ("beale", "diamond:3"),
    ]:
        yield f"surface={name}&within={within}", minimum(LOSSES[name], within)
    for name, strength in [("booth", 2), ("booth", 20), ("booth", 50), ("rosenbrock", 0.5)]:
        yield f"surface={name}&l1={strength}", lasso(LOSSES[name], strength)


if __name__ == "__main__":
    runs = [{"opt": opt, "link": link, "path": np.array(p).tolist()} for opt, link, p in paths()]
    points = [{"link": link, "point": point.tolist()} for link, point in minima()]
    lists = [",\n".join(map(json.dumps, each)) for each in (runs, points)]
    text = '{{"scipy": "{}", "runs": [\n{}\n], "minima": [\n{}\n]}}\n'
    Path(__file__).with_name("scipy_paths.json").write_text(text.format(scipy.__version__, *lists))
