"""A formula's faults, kept as a template and its values so that they can be translated."""

Place = tuple[int, int]


class FormulaError(ValueError):
    def __init__(self, template: str, place: Place | None = None, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template, self.place, self.values = template, place, values
