"""The fields of a scene: one table, and the readers that it names."""

from descent_lab.scene.fields.of_landscape import read_parameter, with_data
from descent_lab.scene.fields.of_runs import read_knob, read_optimizer
from descent_lab.scene.fields.table import FIELDS

__all__ = ["FIELDS", "read_knob", "read_optimizer", "read_parameter", "with_data"]
