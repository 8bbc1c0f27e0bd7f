################################################################################
#
# hilps-scc
#
################################################################################

HILPS_SCC_SITE = $(HILPS_PROJECT)/tools/scc
HILPS_SCC_SITE_METHOD = local
HILPS_SCC_LICENSE = GPL-2.0, ISC (libsodium)
HILPS_SCC_LICENSE_FILES = LICENSE
HILPS_SCC_DEPENDENCIES = host-libsodium
HILPS_SCC_INSTALL_STAGING = YES
HILPS_SCC_OPTS = $(TARGET_CONFIGURE_OPTS) -C $(@D) O=out INNER=inner-domain SODIUM=libsodium

define HILPS_SCC_COPY_SOURCES
	mkdir -p $(@D)/inner-domain
	cp -R $(addprefix $(HILPS_PROJECT)/inner-domain/,crypto include scc) $(@D)/inner-domain
endef
HILPS_SCC_POST_RSYNC_HOOKS += HILPS_SCC_COPY_SOURCES HILPS_COPY_LICENSE

define HILPS_SCC_BUILD_CMDS
	$(HILPS_TAKE_SODIUM)
	$(TARGET_MAKE_ENV) $(MAKE) $(HILPS_SCC_OPTS)
endef

define HILPS_SCC_INSTALL_STAGING_CMDS
	$(TARGET_MAKE_ENV) $(MAKE) $(HILPS_SCC_OPTS) DESTDIR=$(STAGING_DIR) install
endef

define HILPS_SCC_INSTALL_TARGET_CMDS
	$(TARGET_MAKE_ENV) $(MAKE) $(HILPS_SCC_OPTS) DESTDIR=$(TARGET_DIR) install-shared
endef

$(eval $(generic-package))
