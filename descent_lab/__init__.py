"""Descent Lab: watch gradient-based optimizers move over a loss surface."""

# This also enters the views in scene/modes.py, before any scene is made.
from descent_lab.notebook import Shown, rule, show
from descent_lab.scene.training import typed_schedule as schedule

__all__ = ["Shown", "rule", "schedule", "show"]
