################################################################################
#
# Add Hilps to the Linux kernel
#
################################################################################

ifeq ($(BR2_LINUX_KERNEL_EXT_HILPS),y)

# LINUX_EXTENSIONS would put the series before the board's patches, which
# were not made on top of it.
define HILPS_PREPARE_KERNEL
	SODIUM_SRC=$(HOST_LIBSODIUM_DIR) \
		$(BR2_EXTERNAL_HILPS_PATH)/scripts/prepare-kernel.sh $(LINUX_DIR) \
		env $(APPLY_PATCHES)
endef
# check-package TypoInPackageVariable
LINUX_PATCH_DEPENDENCIES += host-libsodium
LINUX_POST_PATCH_HOOKS += HILPS_PREPARE_KERNEL

# Buildroot does not patch a tree from LINUX_OVERRIDE_SRCDIR, and Kconfig
# would drop the unknown option without a word.
define HILPS_ENABLE
	$(Q)if [ ! -e $(LINUX_DIR)/arch/arm64/hilps/Kconfig ]; then \
		echo "hilps: this kernel does not have the series." >&2; \
		echo "$(if $(LINUX_OVERRIDE_SRCDIR),$(HILPS_OVERRIDE_ADVICE),$(HILPS_ADVICE))" >&2; \
		exit 1; \
	fi
	$(call KCONFIG_ENABLE_OPT,CONFIG_HILPS)
endef
HILPS_ADVICE = Run 'make linux-dirclean' to have it patched again.
HILPS_OVERRIDE_ADVICE = Run 'make -C $(HILPS_PROJECT) apply TREE=$(abspath $(LINUX_OVERRIDE_SRCDIR))', \
	then 'make linux-reconfigure'.
# check-package TypoInPackageVariable
PACKAGES_LINUX_CONFIG_FIXUPS += $(sep)$(HILPS_ENABLE)$(sep)

ifeq ($(BR2_LINUX_KERNEL_EXT_HILPS_TINYCONFIG),y)
# check-package TypoInPackageVariable
LINUX_KCONFIG_DEFCONFIG = tinyconfig
endif

# Buildroot saves the patches by itself, but not the files that are copied.
define HILPS_SAVE_NEW_FILES
	$(Q)if [ -e $(LINUX_DIR)/.hilps-files ]; then \
		$(TAR) -C $(LINUX_DIR) -T $(LINUX_DIR)/.hilps-files \
			-czf $(LINUX_REDIST_SOURCES_DIR)/hilps-new-files.tar.gz; \
	fi
endef
# check-package TypoInPackageVariable
LINUX_POST_LEGAL_INFO_HOOKS += HILPS_SAVE_NEW_FILES

endif
