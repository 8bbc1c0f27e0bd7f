#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Add the series and the new files to a kernel tree.
# usage: prepare-kernel.sh TREE APPLY...
# APPLY is a command that is given the tree and a folder with a series file.
# SODIUM_SRC names libsodium's source tree, which the watch service needs.
set -euo pipefail

project=$(cd -P "$(dirname "$0")/../.." && pwd)
tree=$(cd "$1" && pwd)
shift
# From a path in the project to its place in the kernel
placement='s|^patches/files/||;s|^inner-domain/|arch/arm64/hilps/&|'

die() {
	echo "hilps: $*" >&2
	exit 1
}

makefile_value() {
	sed -n "s/^$1 *= *//p" "$tree/Makefile"
}

new_files() {
	find patches/files inner-domain -type f \
		! -path 'inner-domain/tests/*' ! -path 'inner-domain/host/*' \
		! -path 'inner-domain/ttbr0/*' | sort
}

if [ -e "$tree/arch/arm64/hilps/Kconfig" ]; then
	echo "hilps: this kernel has a series already, and is left as it is"
	exit
fi

# Buildroot's own idea of the version may be "custom" or a commit.
version=$(makefile_value VERSION).$(makefile_value PATCHLEVEL)
series=patches/$version
if [ ! -e "$project/$series/series" ]; then
	known=$(cd "$project/patches" && dirname -- */series | xargs)
	die "there is no series for Linux $version; supported: $known"
fi

"$@" "$tree" "$project/$series" ||
	die "the series does not apply. To learn what the failing hook is for," \
		"run 'make -C $project apply TREE=DIR' on a clean copy of this kernel."

cd "$project"
new_files | sed "$placement" >"$tree/.hilps-files"
while read -r place; do
	[ ! -e "$tree/$place" ] || die "this kernel has its own $place"
done <"$tree/.hilps-files"
new_files | tar -cf - -T - --transform "$placement" | tar -xmf - --no-same-owner -C "$tree"

if [ -n "${SODIUM_SRC-}" ]; then
	library=arch/arm64/hilps/inner-domain/libsodium
	inner-domain/crypto/take-sodium.sh "$SODIUM_SRC" "$tree/$library"
	(cd "$tree" && find "$library" -type f | sort) >>"$tree/.hilps-files"
fi

# For post-image.sh, since Buildroot never patches a tree twice.
{ find "$series" -type f; new_files; } | xargs -d '\n' sha256sum >"$tree/.hilps-sources"
