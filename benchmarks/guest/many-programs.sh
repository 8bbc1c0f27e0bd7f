#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Like a configure script: each of $1 rounds starts six short programs.
set -eu

for round in $(seq "$1"); do
	/bin/grep root /etc/passwd | /bin/sed "s/root/$round/" | /usr/bin/sort | /usr/bin/wc -c
	/usr/bin/timeout 60 /bin/ls -l /etc
done
