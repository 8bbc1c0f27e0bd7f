################################################################################
#
# hilps-blob
#
################################################################################

HILPS_BLOB_SITE = $(HILPS_PROJECT)/inner-domain
HILPS_BLOB_SITE_METHOD = local
HILPS_BLOB_LICENSE = GPL-2.0, ISC (libsodium)
HILPS_BLOB_LICENSE_FILES = LICENSE
HILPS_BLOB_POST_RSYNC_HOOKS += HILPS_COPY_LICENSE
HILPS_BLOB_INSTALL_TARGET = NO
HILPS_BLOB_INSTALL_IMAGES = YES

# The kernel's options decide which services are in it, so take the kernel's.
ifeq ($(BR2_LINUX_KERNEL_EXT_HILPS),y)
HILPS_BLOB_DEPENDENCIES += linux
HILPS_BLOB_OUT = $(LINUX_DIR)/arch/arm64/hilps/inner-domain.out
else
HILPS_BLOB_DEPENDENCIES += host-libsodium
HILPS_BLOB_OUT = $(@D)/out

# It has flags of its own, as in the kernel's build.
define HILPS_BLOB_BUILD_CMDS
	$(HILPS_TAKE_SODIUM)
	$(TARGET_MAKE_ENV) $(MAKE) -C $(@D) O=out \
		CC="$(TARGET_CC)" LD="$(TARGET_LD)" OBJCOPY="$(TARGET_OBJCOPY)"
endef
endif

define HILPS_BLOB_INSTALL_IMAGES_CMDS
	$(INSTALL) -m 0644 -D -t $(BINARIES_DIR) \
		$(HILPS_BLOB_OUT)/inner-domain.bin $(HILPS_BLOB_OUT)/inner-domain.elf
endef

$(eval $(generic-package))
