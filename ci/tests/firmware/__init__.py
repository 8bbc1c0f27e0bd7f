# SPDX-License-Identifier: GPL-2.0-only
"""What a board would give the kernel: a device tree, and firmware."""
