# All stages are of one Debian release, so that what is copied between them finds its C library.
FROM node:22-trixie-slim AS node

FROM rust:1.95-trixie AS build
# The build script bundles web/ with Node and npm.
COPY --from=node /usr/local/ /usr/local/
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:trixie-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/target/release/holm /usr/local/bin/
# A new volume takes its owner from this folder.
RUN install -d -o 10001 -g 10001 -m 0700 /data
# A number, so that an orchestrator can tell that it is not root.
USER 10001:10001
VOLUME /data
ENV HOLM_LISTEN=0.0.0.0:7700 HOLM_DATA=/data
EXPOSE 7700/tcp 7700/udp
ENTRYPOINT ["holm"]
CMD ["serve"]
