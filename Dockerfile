FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/kaijudex \
    && /opt/kaijudex/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.13-slim
# The font draws Japanese, Chinese and Korean in pictures.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-cjk \
    && rm -r /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 kaijudex
COPY --from=build /opt/kaijudex /opt/kaijudex
ENV PATH=/opt/kaijudex/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/kaijudex
ENTRYPOINT ["kaijudex"]
# Discord resets the token of a bot that logs in 1,000 times in a day. This allows 720 failures.
CMD ["run", "--pause-on-failure", "120"]
