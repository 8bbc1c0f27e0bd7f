################################################################################
#
# hilps-tools
#
################################################################################

HILPS_TOOLS_SITE = $(HILPS_PROJECT)/patches/files/arch/arm64/hilps
HILPS_TOOLS_SITE_METHOD = local
HILPS_TOOLS_LICENSE = GPL-2.0
HILPS_TOOLS_LICENSE_FILES = LICENSE

# The allow-list is the inner domain's own.
define HILPS_TOOLS_COPY_HEADERS
	mkdir -p $(@D)/inner-domain
	cp -R $(HILPS_PROJECT)/inner-domain/include $(@D)/inner-domain
endef
HILPS_TOOLS_POST_RSYNC_HOOKS += HILPS_TOOLS_COPY_HEADERS HILPS_COPY_LICENSE
HOST_HILPS_TOOLS_POST_RSYNC_HOOKS += HILPS_TOOLS_COPY_HEADERS HILPS_COPY_LICENSE

define HILPS_TOOLS_BUILD_CMDS
	$(TARGET_CC) $(TARGET_CFLAGS) $(TARGET_LDFLAGS) -o $(@D)/hilps-scan $(@D)/scan/*.c
endef

define HILPS_TOOLS_INSTALL_TARGET_CMDS
	$(INSTALL) -m 0755 -D $(@D)/hilps-scan $(TARGET_DIR)/usr/bin/hilps-scan
endef

define HOST_HILPS_TOOLS_BUILD_CMDS
	$(HOSTCC) $(HOST_CFLAGS) $(HOST_LDFLAGS) -o $(@D)/hilps-scan $(@D)/scan/*.c
endef

define HOST_HILPS_TOOLS_INSTALL_CMDS
	$(INSTALL) -m 0755 -D $(@D)/hilps-scan $(HOST_DIR)/bin/hilps-scan
endef

$(eval $(generic-package))
$(eval $(host-generic-package))
