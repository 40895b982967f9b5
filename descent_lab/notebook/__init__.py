"""Descent Lab from a script or a notebook."""

from descent_lab.notebook.arguments import rule, show
from descent_lab.notebook.shown import Shown

__all__ = ["Shown", "rule", "show"]
