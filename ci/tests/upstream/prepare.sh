#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Give the guest what the selftests would otherwise skip cases for.
set -e

for program in /share/bin/*; do
	ln -sf "$program" /usr/bin/
done
cp /share/lib/* /usr/lib/

echo 512M >/sys/block/zram0/disksize
mkswap /dev/zram0
swapon /dev/zram0

# Older ones take their huge pages from files.
if [ -d /share/vm ]; then
	mkdir /share/vm/huge
	mount -t hugetlbfs none /share/vm/huge
fi
