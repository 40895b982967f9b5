"""Results to Plotly figures, as plain dictionaries, and to typeset maths."""
