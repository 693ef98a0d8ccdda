# docs/install.md says how to use it.
FROM debian:12
COPY . /opt/quia
RUN /opt/quia/dev build
WORKDIR /models
ENTRYPOINT ["/opt/quia/dev", "run"]
