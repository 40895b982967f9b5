"""What `descent-lab` serves: app.py, in a page that old and slow phones can open too."""

import streamlit as st

from descent_lab.hosts.streamlit.first_page import open_in_browser, routes

app = st.App("app.py", routes=routes(), lifespan=open_in_browser)
