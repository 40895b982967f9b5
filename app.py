"""Streamlit entry point: `streamlit run app.py`."""

from descent_lab.hosts.streamlit.host import main

main()
