"""The plain app that Descent Lab is measured against: st.slider and st.plotly_chart.

It computes its paths with the same code, so that only the way of showing them differs.
"""

import sys
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st

sys.path.insert(0, str(Path(__file__).parent.parent))

import optim
from landscapes import SURFACES

surface = SURFACES["rosenbrock"]
alpha = st.slider("alpha", 0.0001, 0.001, 0.0005, 0.000001, format="%f")

x, y = np.linspace(-2, 2, 200), np.linspace(-1, 3, 200)
figure = go.Figure(go.Contour(x=x, y=y, z=np.log1p(surface.value(np.meshgrid(x, y)))))
for key in ("gd", "momentum", "nag", "adagrad", "rmsprop", "adam"):
    path = optim.run(key, surface, (-1.5, 2), 500, alpha=alpha).path
    figure.add_scatter(x=path[:, 0], y=path[:, 1], mode="lines", name=key)
st.plotly_chart(figure)
