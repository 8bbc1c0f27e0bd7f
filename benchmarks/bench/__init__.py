# SPDX-License-Identifier: GPL-2.0-only
"""`make bench`: the same work on the unpatched and the patched kernel, counted by QEMU."""
