"""What `descent-lab` serves: app.py, in a page that old and slow phones can open too."""

import streamlit as st
from starlette.middleware import Middleware

from descent_lab.hosts.streamlit.first_page import before_streamlit, open_in_browser

app = st.App("app.py", middleware=[Middleware(before_streamlit)], lifespan=open_in_browser)
