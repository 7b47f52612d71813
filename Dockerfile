FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/unswayed \
    && /opt/unswayed/bin/pip install --no-cache-dir --constraint constraints.txt ".[otel]"

FROM python:3.12-slim
# The embedded model needs libgomp.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home unswayed \
    && install --directory --owner unswayed --group unswayed --mode 700 /data
COPY --from=build /opt/unswayed /opt/unswayed
ENV PATH=/opt/unswayed/bin:$PATH \
    UNSWAYED_HOME=/data/home \
    UNSWAYED_LOG_FORMAT=json \
    XDG_CACHE_HOME=/data/cache
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
# http.client, since urllib would send this through a proxy that the environment names.
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["unswayed"]
CMD ["serve", "--host", "0.0.0.0"]
