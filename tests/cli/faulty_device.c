/* The linker puts this between the program and device_open. Every device then reports success but
 * spoils the last element of each add. With FATOU_LOSE_DEVICE set, it is also lost after a few
 * slices of iteration. */
#include "backend/iterate.h"

#include <stdlib.h>

#define SLICES_BEFORE_LOSS 3

typedef Device *Opener(const DeviceDesc *desc, Error *passed_over, Error *err);

Opener sound_device_open __asm__("__real_device_open");
Opener faulty_device_open __asm__("__wrap_device_open");

typedef struct {
    Backend table;
    const Backend *real;
    IterateOps iterate;
    int slices;
} Faulty;

/* A command opens one device. */
static Faulty *the_faulty(void)
{
    static Faulty faulty;
    return &faulty;
}

static bool faulty_add(Device *device, const int *a, const int *b, int *sum, size_t count,
                       Error *err)
{
    const Backend *real = the_faulty()->real;
    const int wrong = -1;
    return real->add(device, a, b, sum, count, err) &&
           real->upload(device, sum + count - 1, &wrong, sizeof wrong, err);
}

static bool failing_step(Iterator *iterator, double budget_ms, Slice *slice, Error *err)
{
    Faulty *faulty = the_faulty();
    if (faulty->slices++ >= SLICES_BEFORE_LOSS)
        return error_set(err, ERROR_DEVICE, "the device fell off the bus");
    return faulty->real->iterate->step(iterator, budget_ms, slice, err);
}

Device *faulty_device_open(const DeviceDesc *desc, Error *passed_over, Error *err)
{
    Device *device = sound_device_open(desc, passed_over, err);
    if (!device)
        return NULL;
    Faulty *faulty = the_faulty();
    *faulty = (Faulty){*device->backend, device->backend, *device->backend->iterate, 0};
    faulty->table.add = faulty_add;
    faulty->iterate.step = failing_step;
    if (getenv("FATOU_LOSE_DEVICE"))
        faulty->table.iterate = &faulty->iterate;
    device->backend = &faulty->table;
    return device;
}
