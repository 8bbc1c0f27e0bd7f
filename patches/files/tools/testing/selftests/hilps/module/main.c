// SPDX-License-Identifier: GPL-2.0-only
/*
 * A kernel that misbehaves on request. Reading hilps_test/SUITE.CASE in debugfs
 * runs that case on the reader's CPU, and returns a transcript:
 *
 *	fail MESSAGE		a check failed
 *	skipped REASON		the case cannot run here
 *	log RULE PATTERN	the kernel must have logged and counted this
 *	count RULE		it must have counted a violation, and not logged it
 *	note PATTERN		it must have logged this, which is no violation
 */
#include "test.h"

#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>

/* seq_file would run the case again if its transcript did not fit. */
#define TRANSCRIPT_SIZE	SZ_16K

static const struct suite {
	const char *name;
	const struct test_case *cases;
} suites[] = {
	{ "access",	access_cases },
	{ "alias",	alias_cases },
	{ "call",	call_cases },
	{ "claim",	claim_cases },
	{ "entry",	entry_cases },
	{ "firmware",	firmware_cases },
	{ "link",	link_cases },
	{ "list",	list_cases },
	{ "live",	live_cases },
	{ "map",	map_cases },
	{ "oops",	oops_cases },
	{ "patch",	patch_cases },
	{ "pool",	pool_cases },
	{ "race",	race_cases },
	{ "register",	register_cases },
	{ "release",	release_cases },
	{ "root",	root_cases },
	{ "scan",	scan_cases },
	{ "sealed",	sealed_cases },
	{ "text",	text_cases },
	{ "tlb",	tlb_cases },
	{ "vmap",	vmap_cases },
};

static char *mode = "";
module_param(mode, charp, 0444);
MODULE_PARM_DESC(mode, "The contents of /sys/kernel/hilps/mode");

bool entered_at_el2;
module_param(entered_at_el2, bool, 0444);
MODULE_PARM_DESC(entered_at_el2, "Whether the boot loader left EL2 to the kernel");

static DEFINE_MUTEX(fixture_lock);
static struct dentry *folder;

static void run(struct test *t)
{
	guard(mutex)(&fixture_lock);

	migrate_disable();
	fixture_set_up(t);
	if (t->row->target)
		t->target = t->row->target(t);

	t->checks = 0;
	if (t->target == NO_FRAME)
		skip(t, "this machine has no such frame");
	else
		t->row->act(t);
	check(t, t->checks);

	fixture_tear_down(t);
	migrate_enable();
}

static int case_show(struct seq_file *transcript, void *unused)
{
	const struct test_case *row = transcript->private;
	struct test t = {
		.row = row,
		.rule = row->rule,
		.every_mode = row->every_mode,
		.transcript = transcript,
	};

	if (row->no_control && verdict(&t) != REFUSED)
		seq_printf(transcript, "skipped no control: %s\n", row->no_control);
	else
		run(&t);
	return 0;
}

static int case_open(struct inode *inode, struct file *file)
{
	return single_open_size(file, case_show, inode->i_private, TRANSCRIPT_SIZE);
}

static const struct file_operations case_fops = {
	.owner		= THIS_MODULE,
	.open		= case_open,
	.read		= seq_read,
	.release	= single_release,
};

static void __init add_suite(const struct suite *suite)
{
	char name[NAME_MAX];

	for (const struct test_case *row = suite->cases; row->name; row++) {
		snprintf(name, sizeof(name), "%s.%s", suite->name, row->name);
		debugfs_create_file(name, 0400, folder, (void *)row, &case_fops);
	}
}

static int __init hilps_test_init(void)
{
	int ret = expect_init(mode) ?: walk_init() ?: targets_init() ?: fixture_init();

	if (ret)
		return ret;
	jit_init();

	folder = debugfs_create_dir(KBUILD_MODNAME, NULL);
	for (int i = 0; i < ARRAY_SIZE(suites); i++)
		add_suite(&suites[i]);
	return 0;
}
module_init(hilps_test_init);

static void __exit hilps_test_exit(void)
{
	debugfs_remove(folder);
	jit_exit();
	fixture_exit();
}
module_exit(hilps_test_exit);

MODULE_DESCRIPTION("Tests of the Hilps inner domain's rules");
MODULE_LICENSE("GPL");
MODULE_INFO(test, "Y");
