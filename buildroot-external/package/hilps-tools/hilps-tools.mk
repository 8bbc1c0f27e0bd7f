################################################################################
#
# hilps-tools
#
################################################################################

HILPS_TOOLS_SITE = $(HILPS_PROJECT)/patches/files/arch/arm64/hilps
HILPS_TOOLS_SITE_METHOD = local
HILPS_TOOLS_LICENSE = GPL-2.0, ISC (libsodium)
HILPS_TOOLS_LICENSE_FILES = LICENSE
HILPS_TOOLS_DEPENDENCIES = host-libsodium
# The adapter embeds a stub that the target's compiler builds.
HOST_HILPS_TOOLS_DEPENDENCIES = host-libsodium toolchain
HILPS_TOOLS_CTL_OPTS = -C $(@D)/tools/ctl O=out SODIUM=../../libsodium
HILPS_TOOLS_PROTECT_OPTS = -C $(@D)/tools/protect O=out SODIUM=../../libsodium \
	CROSS_COMPILE=$(TARGET_CROSS)

# The allow-list and the formats are the inner domain's own.
define HILPS_TOOLS_COPY_SOURCES
	mkdir -p $(@D)/inner-domain $(@D)/tools
	cp -R $(addprefix $(HILPS_PROJECT)/inner-domain/,crypto include) $(@D)/inner-domain
	cp -R $(addprefix $(HILPS_PROJECT)/tools/,ctl protect) $(@D)/tools
endef
HILPS_TOOLS_POST_RSYNC_HOOKS += HILPS_TOOLS_COPY_SOURCES HILPS_COPY_LICENSE
HOST_HILPS_TOOLS_POST_RSYNC_HOOKS += HILPS_TOOLS_COPY_SOURCES HILPS_COPY_LICENSE

define HILPS_TOOLS_BUILD_CMDS
	$(TARGET_CC) $(TARGET_CFLAGS) $(TARGET_LDFLAGS) -o $(@D)/hilps-scan $(@D)/scan/*.c
	$(HILPS_TAKE_SODIUM)
	$(TARGET_MAKE_ENV) $(MAKE) $(TARGET_CONFIGURE_OPTS) $(HILPS_TOOLS_CTL_OPTS)
	$(TARGET_MAKE_ENV) $(MAKE) $(TARGET_CONFIGURE_OPTS) $(HILPS_TOOLS_PROTECT_OPTS)
endef

define HILPS_TOOLS_INSTALL_TARGET_CMDS
	$(INSTALL) -m 0755 -D $(@D)/hilps-scan $(TARGET_DIR)/usr/bin/hilps-scan
	$(TARGET_MAKE_ENV) $(MAKE) $(HILPS_TOOLS_CTL_OPTS) DESTDIR=$(TARGET_DIR) install
	$(TARGET_MAKE_ENV) $(MAKE) $(HILPS_TOOLS_PROTECT_OPTS) DESTDIR=$(TARGET_DIR) install
endef

define HOST_HILPS_TOOLS_BUILD_CMDS
	$(HOSTCC) $(HOST_CFLAGS) $(HOST_LDFLAGS) -o $(@D)/hilps-scan $(@D)/scan/*.c
	$(HILPS_TAKE_SODIUM)
	$(HOST_MAKE_ENV) $(MAKE) $(HOST_CONFIGURE_OPTS) $(HILPS_TOOLS_CTL_OPTS)
	$(HOST_MAKE_ENV) $(MAKE) $(HOST_CONFIGURE_OPTS) $(HILPS_TOOLS_PROTECT_OPTS)
endef

define HOST_HILPS_TOOLS_INSTALL_CMDS
	$(INSTALL) -m 0755 -D $(@D)/hilps-scan $(HOST_DIR)/bin/hilps-scan
	$(HOST_MAKE_ENV) $(MAKE) $(HILPS_TOOLS_CTL_OPTS) PREFIX=$(HOST_DIR) install
	$(HOST_MAKE_ENV) $(MAKE) $(HILPS_TOOLS_PROTECT_OPTS) PREFIX=$(HOST_DIR) install
endef

$(eval $(generic-package))
$(eval $(host-generic-package))
