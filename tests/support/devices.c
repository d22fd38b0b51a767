#include "support/devices.h"

#include "backend/backends.h"
#include "backend/cpu_kernels.h"

#include <stdio.h>

Devices devices_like(Device *device)
{
    Devices devices = {{device}};
    int count = 1;
    bool cpu = strcmp(device->backend->name, "cpu") == 0;
    for (const CpuKernels *set = cpu_kernel_sets; cpu && set->name; set++) {
        if (strstr(device->name, set->name))
            continue;
        Error err = {0};
        devices.each[count] =
            device_open(&(DeviceDesc){.backend = "cpu", .instructions = set->name}, NULL, &err);
        if (devices.each[count])
            count++;
        else
            fprintf(stderr, "skipping %s: %s\n", set->name, err.message);
    }
    return devices;
}

void devices_close(Devices *devices)
{
    for (Device **device = devices->each + 1; *device; device++)
        device_close(*device);
}
