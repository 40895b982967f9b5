FROM python:3.15-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 STREAMLIT_SERVER_HEADLESS=true PORT=8501
# Streamlit's welcome message would ask an outside service for this machine's address.
ENV STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE=true
WORKDIR /app
COPY requirements.txt .
RUN pip install -r requirements.txt
COPY . .
RUN pip install --no-deps .

USER 65534:65534
ENV HOME=/tmp
WORKDIR /tmp
EXPOSE 8501
HEALTHCHECK --interval=15s --start-period=20s CMD python -c "import os, urllib.request as r; r.urlopen('/'.join(filter(None, ['http://127.0.0.1:' + os.environ['PORT'], os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'), '_stcore/health'])), timeout=5)"
CMD exec descent-lab --host "${HOST:-0.0.0.0}" --port "$PORT"
