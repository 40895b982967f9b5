"""Lessons: short sequences of scenes, each with a question and its answer."""

from descent_lab.lessons.files import Lesson, Page, read_lesson, write_lesson
from descent_lab.lessons.shelf import OWN, SHARED, find, open_fields, shipped, turn

__all__ = [
    "OWN",
    "SHARED",
    "Lesson",
    "Page",
    "find",
    "open_fields",
    "read_lesson",
    "shipped",
    "turn",
    "write_lesson",
]
