################################################################################
#
# hilps-selftests
#
################################################################################

# The source is in the kernel's tree, so the tests always match that kernel.
HILPS_SELFTESTS_LICENSE = GPL-2.0
HILPS_SELFTESTS_TREE = $(LINUX_DIR)/tools/testing/selftests
HILPS_SELFTESTS_INSTALLED = $(TARGET_DIR)/usr/lib/kselftests

# That package would overwrite the list of tests.
ifeq ($(BR2_PACKAGE_LINUX_TOOLS_SELFTESTS),y)
HILPS_SELFTESTS_DEPENDENCIES += linux-tools
endif

# Kbuild strips and signs the modules. They stay out of /lib/modules and
# uncompressed, since the tests load them from their own folder.
HILPS_SELFTESTS_MODULE_SUBDIRS = hilps/module
HILPS_SELFTESTS_MODULE_MAKE_OPTS = \
	INSTALL_MOD_PATH=$(@D)/modules \
	DEPMOD=true \
	CONFIG_MODULE_COMPRESS_ALL=

define HILPS_SELFTESTS_BUILD_CMDS
	rm -rf $(@D)/hilps $(@D)/modules $(@D)/programs
	cp -R $(HILPS_SELFTESTS_TREE)/hilps $(@D)/hilps
	$(LINUX_MAKE_ENV) $(BR2_MAKE) $(LINUX_MAKE_FLAGS) -C $(LINUX_DIR) headers
	$(TARGET_MAKE_ENV) $(BR2_MAKE) -C $(HILPS_SELFTESTS_TREE) \
		ARCH=$(KERNEL_ARCH) CC="$(TARGET_CC)" \
		USERCFLAGS="$(TARGET_CFLAGS)" USERLDFLAGS="$(TARGET_LDFLAGS)" \
		KHDR_INCLUDES="-isystem $(LINUX_DIR)/usr/include" \
		TARGETS=hilps FORCE_TARGETS=1 \
		O=$(@D)/programs INSTALL_PATH=$(@D)/programs/installed install
endef

# The runner takes any /usr/bin/timeout for GNU's, and BusyBox's fails each test.
define HILPS_SELFTESTS_INSTALL_TARGET_CMDS
	rsync -a --exclude=kselftest-list.txt \
		$(@D)/programs/installed/ $(HILPS_SELFTESTS_INSTALLED)
	cd $(HILPS_SELFTESTS_INSTALLED) && touch kselftest-list.txt && \
		sort -u -o kselftest-list.txt kselftest-list.txt \
			$(@D)/programs/installed/kselftest-list.txt
	$(SED) 's|\[ -x /usr/bin/timeout \]|/usr/bin/timeout --foreground 60 true 2>/dev/null|' \
		$(HILPS_SELFTESTS_INSTALLED)/kselftest/runner.sh
endef

$(eval $(kernel-module))

define HILPS_SELFTESTS_INSTALL_MODULES
	find $(@D)/modules -name '*.ko' \
		-exec $(INSTALL) -m 0644 -t $(HILPS_SELFTESTS_INSTALLED)/hilps {} +
endef
HILPS_SELFTESTS_POST_INSTALL_TARGET_HOOKS += HILPS_SELFTESTS_INSTALL_MODULES

# Some of these weaken a kernel, so they are the user's to set.
define HILPS_SELFTESTS_NAME_MISSING_OPTIONS
	$(Q)grep -vxFf $(LINUX_DIR)/.config $(HILPS_SELFTESTS_TREE)/hilps/config | \
		sed 's/^/WARNING: some Hilps kselftests need this kernel option: /'
endef
HILPS_SELFTESTS_TARGET_FINALIZE_HOOKS += HILPS_SELFTESTS_NAME_MISSING_OPTIONS

$(eval $(generic-package))
