# SPDX-License-Identifier: GPL-2.0-only
def apply() -> None:
    raise NotImplementedError


def unapply() -> None:
    raise NotImplementedError
