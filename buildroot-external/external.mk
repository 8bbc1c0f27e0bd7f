# SPDX-License-Identifier: GPL-2.0-only

# The packages take their source from the project that this folder is part of.
HILPS_PROJECT = $(realpath $(BR2_EXTERNAL_HILPS_PATH)/..)

define HILPS_COPY_LICENSE
	$(INSTALL) -m 0644 $(HILPS_PROJECT)/LICENSE $(@D)/LICENSE
endef

# We compile a few files of libsodium ourselves, so the target needs no library.
HILPS_TAKE_SODIUM = $(HILPS_PROJECT)/inner-domain/crypto/take-sodium.sh \
	$(HOST_LIBSODIUM_DIR) $(@D)/libsodium

# For scripts/post-image.sh
EXTRA_ENV += \
	HILPS_LINUX_DIR=$(LINUX_DIR) \
	HILPS_IMAGE=$(LINUX_IMAGE_PATH) \
	HILPS_CROSS=$(TARGET_CROSS)

include $(sort $(wildcard $(BR2_EXTERNAL_HILPS_PATH)/package/*/*.mk))
