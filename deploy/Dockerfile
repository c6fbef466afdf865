# From the repository's root:
#   docker build -f deploy/Dockerfile --build-arg VERSION=v1.0.0 -t origin-mcp:v1.0.0 .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd/origin-mcp cmd/origin-mcp
COPY generated generated
COPY internal internal
ARG TARGETOS TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
    -ldflags "-s -w -X origin-mcp/internal/server.version=$VERSION" -o origin-mcp ./cmd/origin-mcp

# CA certificates, and git for the history tools.
FROM alpine:3.22
RUN apk add --no-cache git
COPY --from=build /src/origin-mcp /origin-mcp
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
# A variable, so that it still holds when arguments replace CMD.
ENV ORIGIN_MCP_LISTEN=:8080
EXPOSE 8080
ENTRYPOINT ["/origin-mcp"]
CMD ["serve"]
