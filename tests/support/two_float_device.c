#include "support/two_float_device.h"

#include "support/harness.h"
#include "support/two_float_walk.h"

#include "backend/backends.h"
#include "backend/cpu.h"
#include "backend/cpu_kernels.h"

/* Unlike the product's kernels, it takes the whole job in one slice. */
static void walk_wide(CpuPass *pass, CpuSlot *slot)
{
    if (pass->job.float_bits == 64)
        walk_basic_64(pass, slot);
    else if (two_float_walk(&pass->job))
        atomic_store(&pass->next_sample, pass->sample_count);
    else
        atomic_store(&pass->starved, true);
}

Device *two_float_device_open(void)
{
    static const CpuKernels kernels = {
        .in_floats = walk_basic_32, .in_doubles = walk_wide, .other_stages = stages_basic};
    Error err = {0};
    Device *device = device_open(&(DeviceDesc){.backend = "cpu", .threads = 1}, NULL, &err);
    assert_ok(device, err);
    ((CpuDevice *)device)->kernels = &kernels;
    device->fast_doubles = false;
    device->two_floats = true;
    strcpy(device->name, "CPU with two-floats");
    return device;
}
