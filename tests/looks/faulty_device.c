/* The linker puts this between the program and device_open. Every device then reports success but
 * spoils the last element of each add. */
#include "backend/backend.h"

typedef Device *Opener(const DeviceDesc *desc, Error *passed_over, Error *err);

Opener sound_device_open __asm__("__real_device_open");
Opener faulty_device_open __asm__("__wrap_device_open");

typedef struct {
    Backend table;
    const Backend *real;
} Faulty;

static const Backend *real_backend(const Device *device)
{
    return ((const Faulty *)device->backend)->real;
}

static bool faulty_add(Device *device, const int *a, const int *b, int *sum, size_t count,
                       Error *err)
{
    const Backend *real = real_backend(device);
    const int wrong = -1;
    return real->add(device, a, b, sum, count, err) &&
           real->upload(device, sum + count - 1, &wrong, sizeof wrong, err);
}

Device *faulty_device_open(const DeviceDesc *desc, Error *passed_over, Error *err)
{
    Device *device = sound_device_open(desc, passed_over, err);
    if (!device)
        return NULL;
    static Faulty faulty; /* selftest opens one device */
    faulty = (Faulty){.table = *device->backend, .real = device->backend};
    faulty.table.add = faulty_add;
    device->backend = &faulty.table;
    return device;
}
