"""What `descent-lab` serves: app.py, in a page that older iPhones can open too."""

import streamlit as st

from descent_lab.hosts.streamlit.first_page import first_page_route, open_in_browser

app = st.App("app.py", routes=[first_page_route()], lifespan=open_in_browser)
