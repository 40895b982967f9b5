"""Loss surfaces: values and exact derivatives over arrays of points."""

from landscapes.catalogue import SURFACES
from landscapes.critical import CriticalPoint, critical_points
from landscapes.errors import FormulaError
from landscapes.functions import from_function
from landscapes.landscape import Landscape, View
from landscapes.parts import Parameter
from landscapes.program import Formula
from landscapes.regression import Dataset
from landscapes.surface import Surface
from landscapes.typed import from_formula

__all__ = [
    "SURFACES",
    "CriticalPoint",
    "Dataset",
    "Formula",
    "FormulaError",
    "Landscape",
    "Parameter",
    "Surface",
    "View",
    "critical_points",
    "from_formula",
    "from_function",
]
