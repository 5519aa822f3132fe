FROM python:3.11-slim-bookworm AS base

# Numba keeps machine code for one kind of processor. "generic" runs on all of the image's architecture.
ARG CPU=generic
ENV PATH=/opt/reibun/bin:$PATH \
    NUMBA_CPU_NAME=$CPU \
    NUMBA_CPU_FEATURES="" \
    NUMBA_CACHE_DIR=/tmp/kernels \
    PYTHONUNBUFFERED=1


FROM base AS build

ARG EXTRAS=""
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY core core
COPY migrations migrations
COPY app app
COPY docker docker
RUN sh docker/install.sh "$EXTRAS"


FROM base

COPY --from=build /opt/reibun /opt/reibun
# Group 0 too, for platforms that choose the user themselves.
RUN install -d -o 10001 -g 0 -m 770 /data
USER 10001:0
WORKDIR /data
ENV HOME=/data \
    REIBUN_HOST=0.0.0.0
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=120s CMD ["python", "/opt/reibun/health.py", "api"]
ENTRYPOINT ["sh", "/opt/reibun/start.sh"]
CMD ["serve"]
