FROM python:3.12-slim

WORKDIR /source
COPY pyproject.toml setup.py README.md requirements.txt ./
COPY ontologies ontologies
COPY opinion opinion
RUN sed 's/^-e //' requirements.txt > pinned.txt \
    && pip install --no-cache-dir -r pinned.txt \
    && useradd --create-home opinion \
    && install -d -o opinion /data

USER opinion
WORKDIR /data
ENV OPINION_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
ENTRYPOINT ["opinion"]
CMD ["run", "--no-website"]
