"""Descent Lab: watch gradient-based optimizers move over a loss surface."""

from descent_lab.notebook import Shown, rule, show

__all__ = ["Shown", "rule", "show"]
