#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Fail, and list them all, if a .config or auto.conf has options that are in
# the table of conflicts.
set -eu

if [ $# -ne 1 ] || [ ! -f "$1" ]; then
	echo "usage: $0 CONFIG" >&2
	exit 2
fi

# The table goes first, on standard input: awk takes a name with = for a variable.
{ cat "$(dirname "$0")/conflicts"; echo; echo "config:"; cat "$1"; } | awk '
BEGIN			{ rows = 0 }
{ sub(/\r$/, "") }
$0 == "config:"		{ in_config = 1 }
in_config		{ if (/^CONFIG_[A-Za-z0-9_]+=[ym]$/) on[substr($0, 8, length($0) - 9)] = $0; next }
$1 == "options:"	{ rows++ }
/^[a-z]+: /		{ key = $1; table[rows, key] = substr($0, length(key) + 2) }
/^\t/			{ table[rows, key] = table[rows, key] "\n          " substr($0, 2) }

END {
	for (row = 1; row <= rows; row++) {
		if (!((row, "why:") in table))
			continue
		if ((row, "beside:") in table && !(table[row, "beside:"] in on))
			continue
		found = fix = ""
		count = split(table[row, "options:"], names)
		for (i = 1; i <= count; i++) {
			if (names[i] in on) {
				found = found " " on[names[i]]
				fix = fix " CONFIG_" names[i] "=n"
			}
		}
		if (found == "")
			continue
		if ((row, "beside:") in table)
			found = found " beside " on[table[row, "beside:"]]
		if ((row, "fix:") in table)
			fix = " CONFIG_" table[row, "fix:"] "=y"
		printf "error: CONFIG_HILPS conflicts with%s\n", found
		printf "    why:  %s\n", table[row, "why:"]
		printf "    lost: %s\n", table[row, "lost:"]
		printf "    fix: %s\n", fix
		failed = 1
	}
	if (failed) {
		print "Another option may select or hide these. In the Hilps source,"
		print "\"make check-config CONFIG=FILE\" writes a fragment that fixes them all."
	}
	exit failed
}' >&2
