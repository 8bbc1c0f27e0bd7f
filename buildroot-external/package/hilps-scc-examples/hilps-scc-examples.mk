################################################################################
#
# hilps-scc-examples
#
################################################################################

HILPS_SCC_EXAMPLES_SITE = $(HILPS_PROJECT)/tools/scc/examples
HILPS_SCC_EXAMPLES_SITE_METHOD = local
HILPS_SCC_EXAMPLES_LICENSE = GPL-2.0, ISC (libsodium), Apache-2.0 or GPL-2.0+ (Mbed TLS)
HILPS_SCC_EXAMPLES_LICENSE_FILES = LICENSE
HILPS_SCC_EXAMPLES_DEPENDENCIES = hilps-scc host-hilps-tools mbedtls
HILPS_SCC_EXAMPLES_POST_RSYNC_HOOKS += HILPS_COPY_LICENSE

ifeq ($(call qstrip,$(BR2_PACKAGE_HILPS_SCC_EXAMPLES_DEVICE)),)
HILPS_SCC_EXAMPLES_DEVICE = $(@D)/device.pub
define HILPS_SCC_EXAMPLES_MAKE_DEVICE_KEY
	mkdir -p $(BINARIES_DIR)
	[ -e $(BINARIES_DIR)/device.key ] || \
		$(HOST_DIR)/bin/hilpsctl keygen $(BINARIES_DIR)/device.key
	rm -f $(@D)/device.pub
	$(HOST_DIR)/bin/hilps-protect public-key $(BINARIES_DIR)/device.key $(@D)/device.pub
endef
else
HILPS_SCC_EXAMPLES_DEVICE = $(call qstrip,$(BR2_PACKAGE_HILPS_SCC_EXAMPLES_DEVICE))
endif

ifeq ($(call qstrip,$(BR2_PACKAGE_HILPS_SCC_EXAMPLES_SIGNER)),)
HILPS_SCC_EXAMPLES_SIGNER = $(BINARIES_DIR)/signer.key
define HILPS_SCC_EXAMPLES_MAKE_SIGNER_KEY
	mkdir -p $(BINARIES_DIR)
	[ -e $(BINARIES_DIR)/signer.key ] || \
		$(HOST_DIR)/bin/hilps-protect signer-key $(BINARIES_DIR)/signer.key
endef
else
HILPS_SCC_EXAMPLES_SIGNER = $(call qstrip,$(BR2_PACKAGE_HILPS_SCC_EXAMPLES_SIGNER))
endif

HILPS_SCC_EXAMPLES_OPTS = $(TARGET_CONFIGURE_OPTS) -C $(@D) O=out \
	SDK=$(STAGING_DIR)/usr MBEDTLS=mbedtls SCC_CC="$(TARGET_CC)" \
	SCC_TOOL=$(HOST_DIR)/bin/hilps-protect \
	SCC_DEVICE=$(abspath $(HILPS_SCC_EXAMPLES_DEVICE)) \
	SCC_SIGNER=$(abspath $(HILPS_SCC_EXAMPLES_SIGNER))

# A module has no C library, so it takes Mbed TLS as source.
define HILPS_SCC_EXAMPLES_BUILD_CMDS
	$(HILPS_SCC_EXAMPLES_MAKE_DEVICE_KEY)
	$(HILPS_SCC_EXAMPLES_MAKE_SIGNER_KEY)
	$(@D)/take-mbedtls.sh $(MBEDTLS_DIR) $(@D)/mbedtls
	$(TARGET_MAKE_ENV) $(MAKE) $(HILPS_SCC_EXAMPLES_OPTS)
endef

define HILPS_SCC_EXAMPLES_INSTALL_TARGET_CMDS
	$(TARGET_MAKE_ENV) $(MAKE) $(HILPS_SCC_EXAMPLES_OPTS) DESTDIR=$(TARGET_DIR) install
endef

$(eval $(generic-package))
