#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Turn the words of CONFIG_HILPS_FIRMWARE_CALLS into rows of a C array.
set -euf

fail() {
	echo "error: CONFIG_HILPS_FIRMWARE_CALLS: '$word' $1" >&2
	exit 1
}

for word in $(echo "$*" | tr , ' '); do
	echo "$word" | grep -Eiqx '0x[0-9a-f]{1,8}(-0x[0-9a-f]{1,8})?' ||
		fail "is not a 32-bit ID or a range, such as 0x82000000-0x820000ff"
	first=$((${word%-*}))
	last=$((${word#*-}))
	[ $first -le $last ] || fail "runs backwards"
	for psci in $((0x84000000)) $((0xc4000000)); do
		[ $last -lt "$psci" ] || [ $first -gt $((psci + 0x3f)) ] ||
			fail "overlaps PSCI or SDEI, whose calls cannot be added"
	done
	printf '{ %#x, %#x },\n' $first $last
done
