# Build from the repository's root: docker build -f deploy/Dockerfile -t kinscribe .
FROM python:3.12-slim AS build
RUN python -m venv /opt/kinscribe
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY archive archive
COPY recognition recognition
COPY static static
COPY templates templates
RUN /opt/kinscribe/bin/pip install --no-cache-dir ".[servers]"

FROM python:3.12-slim
RUN useradd --create-home --uid 1000 kinscribe && install -d -o kinscribe /data
COPY --from=build /opt/kinscribe /opt/kinscribe
ENV PATH=/opt/kinscribe/bin:$PATH KINSCRIBE_DATA=/data PYTHONUNBUFFERED=1
USER kinscribe
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["kinscribe"]
CMD ["serve", "--host", "0.0.0.0"]
