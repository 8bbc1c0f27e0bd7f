// SPDX-License-Identifier: GPL-2.0-only
/* A driver for QEMU's edu device. It uses the DMA API, for any frame that it is given. */
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/pci.h>

#include "dma_edu.h"

#define RAISE_IRQ	0x60
#define ACKNOWLEDGE_IRQ	0x64
#define SOURCE		0x80
#define DESTINATION	0x88
#define COUNT		0x90
#define COMMAND		0x98
#define RUN		BIT(0)
#define TO_MEMORY	BIT(1)
#define BUFFER		0x40000

static struct pci_dev *edu;
static void __iomem *registers;
static u64 *bounce;
static dma_addr_t bounce_address;
static atomic_t interrupts;

static int transfer(dma_addr_t address, bool to_memory)
{
	writeq(to_memory ? BUFFER : address, registers + SOURCE);
	writeq(to_memory ? address : BUFFER, registers + DESTINATION);
	writeq(sizeof(u64), registers + COUNT);
	writeq(RUN | (to_memory ? TO_MEMORY : 0), registers + COMMAND);
	while (readq(registers + COMMAND) & RUN)
		if (msleep_interruptible(20))
			return -EINTR;
	return 0;
}

static int map(u64 *address, enum dma_data_direction way)
{
	if (pfn_valid(PHYS_PFN(*address)))
		*address = dma_map_page(&edu->dev, phys_to_page(*address), 0, PAGE_SIZE, way);
	else
		*address = dma_map_resource(&edu->dev, *address, PAGE_SIZE, way, 0);
	return dma_mapping_error(&edu->dev, *address) ? -EPERM : 0;
}

static irqreturn_t count_interrupt(int irq, void *unused)
{
	writel(1, registers + ACKNOWLEDGE_IRQ);
	atomic_inc(&interrupts);
	return IRQ_HANDLED;
}

/* Its data is the event's number, which is 0. So it clears a word that it reaches. */
static u64 send_msi(u64 address)
{
	int low = edu->msi_cap + PCI_MSI_ADDRESS_LO;
	u32 usual;

	atomic_set(&interrupts, 0);
	pci_read_config_dword(edu, low, &usual);
	pci_write_config_dword(edu, low, address ?: usual);
	writel(1, registers + RAISE_IRQ);
	pci_write_config_dword(edu, low, usual);
	while (!address && !atomic_read(&interrupts) && !msleep_interruptible(20))
		;
	return atomic_read(&interrupts);
}

int edu_serve(enum probe_command command, struct probe_request *request)
{
	enum dma_data_direction way = request->b ? DMA_BIDIRECTIONAL : DMA_TO_DEVICE;
	int error;

	if (!edu)
		return -ENODEV;

	switch (command) {
	case MAP_FOR_DMA:
		return map(&request->a, way);
	case UNMAP_FOR_DMA:
		dma_unmap_page(&edu->dev, request->a, PAGE_SIZE, way);
		return 0;
	case SET_WORD:
		*bounce = request->a;
		return transfer(bounce_address, false);
	case GET_WORD:
		error = transfer(bounce_address, true);
		request->a = xchg(bounce, 0);
		return error;
	case STORE_WORD:
	case LOAD_WORD:
		return transfer(request->a, command == STORE_WORD);
	case SEND_MSI:
		request->a = send_msi(request->a);
		return 0;
	default:
		return -ENOTTY;
	}
}

static int edu_probe(struct pci_dev *dev, const struct pci_device_id *id)
{
	int error = pcim_enable_device(dev) ?:
		    dma_set_mask_and_coherent(&dev->dev, DMA_BIT_MASK(28));

	if (error)
		return error;
	pci_set_master(dev);
	registers = pcim_iomap(dev, 0, 0);
	bounce = dmam_alloc_coherent(&dev->dev, PAGE_SIZE, &bounce_address, GFP_KERNEL);
	if (!registers || !bounce || pci_alloc_irq_vectors(dev, 1, 1, PCI_IRQ_MSI) != 1)
		return -ENODEV;
	error = devm_request_irq(&dev->dev, pci_irq_vector(dev, 0), count_interrupt, 0, "edu",
				 NULL);
	edu = error ? NULL : dev;
	return error;
}

static void edu_remove(struct pci_dev *dev)
{
	edu = NULL;
}

struct pci_driver edu_driver = {
	.name		= "hilps-edu",
	.id_table	= (const struct pci_device_id []) { { PCI_DEVICE(0x1234, 0x11e8) }, {} },
	.probe		= edu_probe,
	.remove		= edu_remove,
};
