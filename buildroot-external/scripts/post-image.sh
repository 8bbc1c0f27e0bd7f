#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Fail unless the kernel in Buildroot's images is hardened, and name each cause.
# Buildroot passes the images' folder; external.mk adds the HILPS_ variables.
set -eu
export LC_ALL=C

project=$(cd -P "$(dirname "$0")/../.." && pwd)
images=${1:?give the folder with the images}
linux=${HILPS_LINUX_DIR:?run this as a post-image script of Buildroot}
built=${HILPS_IMAGE:?}
cross=${HILPS_CROSS:?}
target=${TARGET_DIR:?}
blob=$linux/arch/arm64/hilps/inner-domain.out/inner-domain.bin
scan=$linux/arch/arm64/hilps/scan/hilps-scan
rebuild="run 'make linux-rebuild all'"
status=0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
	echo "hilps: NOT hardened: $*" >&2
	status=1
}

die() {
	fail "$@"
	exit 1
}

# Kbuild's copy of the options has no quotes or escapes.
options() {
	grep '^CONFIG_' "$1" | tr -d '\\"' | sort
}

check_options() {
	[ -e "$linux/vmlinux" ] || die "no kernel was built in $linux"
	grep -qx CONFIG_HILPS=y "$linux/.config" ||
		die "CONFIG_HILPS is off; select BR2_LINUX_KERNEL_EXT_HILPS" \
			"and run 'make linux-dirclean all'"
	[ "$(options "$linux/.config")" = "$(options "$linux/include/config/auto.conf")" ] ||
		fail "the kernel's .config has changed since it was built; $rebuild"
}

# A tree that came with the series has no such record.
check_sources() {
	[ -e "$linux/.hilps-sources" ] || return 0
	(cd "$project" && sha256sum --quiet --check) <"$linux/.hilps-sources" >&2 ||
		fail "the files above have changed in $project since the kernel was patched;" \
			"run 'make clean all'"
}

# Only the low half, since the shell's numbers are signed.
address() {
	grep " $1\$" "$scratch/symbols" | cut -c 9-16
}

check_inner_domain() {
	"${cross}nm" -p "$linux/vmlinux" >"$scratch/symbols"
	"${cross}objcopy" -O binary -R .note -R .note.gnu.build-id -R .comment -S \
		"$linux/vmlinux" "$scratch/Image"
	text=$(address _text) start=$(address hilps_blob) end=$(address hilps_blob_end)
	[ -n "$start" ] || die "vmlinux has no inner domain; $rebuild"
	tail -c +$((0x$start - 0x$text + 1)) "$scratch/Image" | head -c $((0x$end - 0x$start)) |
		cmp -s - "$blob" ||
		fail "the inner domain in vmlinux is not the one that was built; $rebuild"
	[ ! -e "$images/inner-domain.bin" ] || cmp -s "$images/inner-domain.bin" "$blob" ||
		echo "hilps: $images/inner-domain.* are not this kernel's; run 'make hilps-blob-reinstall'"
}

is_current() {
	case $1 in
	*/Image) cmp -s "$1" "$scratch/Image" ;;
	*/Image.gz) gzip -dc "$1" | cmp -s - "$scratch/Image" ;;
	*) cmp -s "$1" "$built" && [ -z "$(find "$linux/vmlinux" -newer "$built")" ] ;;
	esac
}

# Buildroot leaves behind an image of another format, which a boot loader may still take.
check_images() {
	[ -e "$images/${built##*/}" ] || fail "$images has no ${built##*/}; $rebuild"
	for folder in "$images" "$target/boot"; do
		for name in $(printf '%s\n' Image Image.gz "${built##*/}" | sort -u); do
			[ ! -e "$folder/$name" ] || is_current "$folder/$name" ||
				fail "$folder/$name was not made from this vmlinux; remove it and $rebuild"
		done
	done
}

# The kernel's build only warns about a module that another package builds.
check_instructions() {
	"$scan" -q "$linux/vmlinux" >&2 || fail "vmlinux does not pass the scan"
	# A translation, such as tutor.ko, is no module.
	find "$target" -type f \( -name '*.ko.gz' -o -name '*.ko.xz' -o -name '*.ko.zst' \
		-o \( -name '*.ko' -exec grep -q vermagic= {} \; \) \) -exec "$scan" -q {} + >&2 ||
		fail "a module does not pass the scan, and would not load"
}

check_boot_options() {
	if grep -qx CONFIG_HILPS_ENFORCE_ONLY=y "$linux/.config"; then
		return
	fi
	echo "hilps: boot options can turn it off; set CONFIG_HILPS_ENFORCE_ONLY in a product"
	if find "$linux/.config" "$images" "$target" -type f \( -path "$linux/.config" \
		-o -name '*.dtb' -o -name '*.dtbo' -o -name '*.scr' -o -name 'uEnv.txt' \
		-o -name 'cmdline*.txt' -o -name extlinux.conf -o -name grub.cfg \) \
		-exec grep -lawE 'hilps=(audit|off)' {} + | grep . >&2; then
		fail "the files above boot with hilps=audit or hilps=off"
	fi
}

# Each may be off by choice, or for want of libsodium in a tree that came with the series.
name_absent_services() {
	for service in WATCH PROTECT SCC DMA; do
		grep -qx "CONFIG_HILPS_$service=y" "$linux/.config" ||
			echo "hilps: this kernel lacks CONFIG_HILPS_$service"
	done
}

check_options
name_absent_services
check_sources
check_inner_domain
check_images
check_instructions
check_boot_options
[ "$status" = 0 ] || exit 1
echo "hilps: $images/${built##*/} is hardened"
