"""Streamlit entry point: `streamlit run app.py`."""

from descent_lab.ui.host import main

main()
