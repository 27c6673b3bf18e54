# Build from the top of the repository:
#   docker build -f app/outline-mcp/contrib/docker/Dockerfile -t outline-mcp .

FROM golang:1.26 AS build
WORKDIR /src
COPY . .
# Without cgo the binary is static and has no code tools: the image holds no source to read.
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /outline-mcp ./app/outline-mcp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /outline-mcp /outline-mcp
USER 65532:65532
# Also for subcommands: an embedded store would vanish with the container.
ENV OUTLINE_MCP_REQUIRE_DATABASE=1
EXPOSE 8486
ENTRYPOINT ["/outline-mcp"]
CMD ["--mcp-http", "--bind", "0.0.0.0:8486", "--require-database"]
