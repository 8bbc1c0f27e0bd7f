# SPDX-License-Identifier: GPL-2.0-only

# The packages take their source from the project that this folder is part of.
HILPS_PROJECT = $(realpath $(BR2_EXTERNAL_HILPS_PATH)/..)

define HILPS_COPY_LICENSE
	$(INSTALL) -m 0644 $(HILPS_PROJECT)/LICENSE $(@D)/LICENSE
endef

# Copy the files of libsodium that we compile.
# $(1): its source tree, $(2): where the files go
HILPS_TAKE_SODIUM = $(HILPS_PROJECT)/inner-domain/crypto/take-sodium.sh $(1) $(2)

# For scripts/post-image.sh
EXTRA_ENV += \
	HILPS_LINUX_DIR=$(LINUX_DIR) \
	HILPS_IMAGE=$(LINUX_IMAGE_PATH) \
	HILPS_CROSS=$(TARGET_CROSS)

include $(sort $(wildcard $(BR2_EXTERNAL_HILPS_PATH)/package/*/*.mk))
