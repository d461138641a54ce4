FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1 MALLOC_ARENA_MAX=2

COPY requirements.txt /source/
RUN pip install --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-deps /source \
    && useradd --uid 1000 --create-home canonkeep \
    && install --directory --owner canonkeep /data /cache

USER canonkeep
WORKDIR /home/canonkeep
ENV CANONKEEP_HOME=/data XDG_CACHE_HOME=/cache
EXPOSE 8000
CMD ["canonkeep", "serve", "--host", "0.0.0.0", "--no-browser"]
