"""The runs stand apart from each other and from the ground, also for colour-blind eyes."""

from itertools import combinations

import numpy as np
import pytest
from PIL import ImageColor

from descent_lab.figures.theme import colour_of

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
themes = pytest.mark.parametrize("dark", [False, True])
eyes = pytest.mark.parametrize("eye", EYES)


def xyz(name, dark, eye):
    rgb = np.array(ImageColor.getrgb(colour_of(f"var(--{name})", dark=dark))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    return TO_XYZ @ np.clip(np.array(EYES[eye]) @ linear, 0, 1)


def difference(first, second, dark, eye):
    """In CIE L*a*b*, where 2 is just seen."""

    def lab(name):
        share = xyz(name, dark, eye) / TO_XYZ.sum(axis=1)
        x, y, z = np.where(share > 0.008856, np.cbrt(share), 7.787 * share + 16 / 116)
        return np.array([116 * y, 500 * (x - y), 200 * (y - z)])

    return np.linalg.norm(lab(first) - lab(second))


@themes
@eyes
def test_the_runs_differ(dark, eye):
    for a, b in combinations(range(8), 2):
        least = 25 if b < 3 else 10  # past the first three, their shapes and names have to help
        assert difference(f"run-{a}", f"run-{b}", dark, eye) > least, (a, b)


@themes
@eyes
def test_a_run_stands_out_from_its_halo_and_from_any_ground(dark, eye):
    for run in (f"run-{slot}" for slot in range(8)):
        low, high = sorted(xyz(name, dark, eye)[1] + 0.05 for name in (run, "halo"))
        assert high / low > 3, run  # WCAG's contrast for graphics
        assert min(difference(run, f"terrain-{n}", dark, eye) for n in range(5)) > 15, run


@themes
@eyes
def test_lower_ground_is_darker(dark, eye):
    assert (np.diff([xyz(f"terrain-{n}", dark, eye)[1] for n in range(5)]) > 0).all()
