FROM python:3.13-bookworm

# JupyterLab opens its address in the browser, and not a file that only the container can see.
RUN python -m pip install uv \
    && useradd --create-home --shell /bin/bash student \
    && mkdir /etc/jupyter \
    && echo 'c.ServerApp.use_redirect_file = False' >/etc/jupyter/jupyter_server_config.py

# Outside the clone, whose own .venv may belong to another system.
ENV UV_PROJECT_ENVIRONMENT=/home/student/environment
