#!/bin/sh
# Builds dist/: an archive of origin-mcp for each platform, and SHA256SUMS.
# `make dist` runs it from the repository's root, as: dist.sh VERSION OS/ARCH...
set -eu

version=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/dist"

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=origin-mcp_${version}_${os}_$arch
	case $os in
	windows) program=$work/origin-mcp.exe format=zip ;;
	*) program=$work/origin-mcp format=tar.gz ;;
	esac
	echo "dist/$name.$format"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch "${GO:-go}" build -trimpath \
		-ldflags "-s -w -X origin-mcp/internal/server.version=$version" -o "$program" ./cmd/origin-mcp
	# git writes both formats, and dates every file by the commit, so that the
	# same commit gives the same bytes.
	git ls-tree --name-only HEAD README.md LICENSE docs | TZ=UTC xargs git -c tar.umask=022 archive \
		--prefix "$name/" --add-file "$program" --output "$work/dist/$name.$format" HEAD
done

(cd "$work/dist" && sha256sum origin-mcp_* >SHA256SUMS)
rm -rf dist
mv "$work/dist" dist
