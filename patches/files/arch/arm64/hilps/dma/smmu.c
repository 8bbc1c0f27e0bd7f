// SPDX-License-Identifier: GPL-2.0-only
/*
 * Take the place of Linux's driver for each SMMUv3 that the inner domain owns. This
 * one touches no register: it offers the IOMMU's operations, and reports faults.
 */
#include "dma.h"

#include <linux/interrupt.h>
#include <linux/platform_device.h>

static bool read_event(const struct hilps_smmu *smmu, u64 *event)
{
	struct hilps_reply reply;

	guard(irqsave)();
	reply = dma_call(HILPS_DMA_READ_EVENT, smmu->guard, 0, 0, 0);
	memcpy(event, hilps_args(), HILPS_COMMAND_WORDS * sizeof(*event));
	return !reply.status && reply.result;
}

static irqreturn_t report_events(int irq, void *device)
{
	u64 event[HILPS_COMMAND_WORDS];

	while (read_event(dev_get_drvdata(device), event)) {
		dev_warn_ratelimited(device, "blocked stream %#llx at %#llx: event %#llx\n",
				     event[0] >> 32, event[2], event[0] & 0xff);
		cond_resched();
	}
	return IRQ_HANDLED;
}

static void listen(struct platform_device *pdev)
{
	int irq = platform_get_irq_byname_optional(pdev, "eventq");

	if (irq < 0)
		irq = platform_get_irq_byname_optional(pdev, "combined");
	if (irq < 0 || devm_request_threaded_irq(&pdev->dev, irq, NULL, report_events, IRQF_ONESHOT,
						 dev_name(&pdev->dev), &pdev->dev))
		dev_notice(&pdev->dev, "no wired interrupt, so faults will not be reported\n");
}

static int smmu_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	int guard = hilps_smmu_guard(dev->of_node), error;
	struct hilps_smmu *smmu;

	if (guard < 0)
		return -ENODEV;
	smmu = devm_kzalloc(dev, sizeof(*smmu), GFP_KERNEL);
	if (!smmu)
		return -ENOMEM;
	smmu->guard = guard;
	platform_set_drvdata(pdev, smmu);
	listen(pdev);

	error = iommu_device_sysfs_add(&smmu->iommu, dev, NULL, "smmu3.%pa",
				       &hilps_guards[guard].range.start);
	if (error)
		return error;
	error = hilps_iommu_register(&smmu->iommu, dev);
	if (error)
		iommu_device_sysfs_remove(&smmu->iommu);
	return error;
}

static struct platform_driver smmu_driver = {
	.probe = smmu_probe,
	.driver = {
		.name = "hilps-smmu",
		.of_match_table = (const struct of_device_id []) {
			{ .compatible = "arm,smmu-v3" }, {}
		},
		.suppress_bind_attrs = true,
	},
};

/* NULL unless this driver has it. */
struct hilps_smmu *hilps_find_smmu(const struct fwnode_handle *node)
{
	struct device *dev = bus_find_device_by_fwnode(&platform_bus_type, node);
	bool ours = dev && dev->driver == &smmu_driver.driver;
	struct hilps_smmu *smmu = ours ? dev_get_drvdata(dev) : NULL;

	put_device(dev);
	return smmu;
}

/* After the IOMMU core, and before Linux's own driver. */
static int __init smmu_init(void)
{
	return platform_driver_register(&smmu_driver);
}
subsys_initcall_sync(smmu_init);
