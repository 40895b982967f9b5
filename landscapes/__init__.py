"""Loss surfaces: values and exact derivatives over arrays of points."""

from landscapes.catalogue import SURFACES
from landscapes.critical import CriticalPoint, critical_points
from landscapes.errors import FormulaError
from landscapes.functions import from_function
from landscapes.landscape import Landscape, View
from landscapes.parts import Parameter
from landscapes.program import Formula
from landscapes.regions import Box, Diamond, Disc, Region
from landscapes.regression import Dataset
from landscapes.surface import Surface
from landscapes.typed import from_formula

__all__ = [
    "SURFACES",
    "Box",
    "CriticalPoint",
    "Dataset",
    "Diamond",
    "Disc",
    "Formula",
    "FormulaError",
    "Landscape",
    "Parameter",
    "Region",
    "Surface",
    "View",
    "critical_points",
    "from_formula",
    "from_function",
]
