"""The page on a Streamlit server. Nothing else imports Streamlit."""
