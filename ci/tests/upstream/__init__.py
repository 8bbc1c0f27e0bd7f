# SPDX-License-Identifier: GPL-2.0-only
"""Build, run and compare the kernel's own selftests."""
