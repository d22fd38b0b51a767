#pragma once

#include "backend/backend.h"

/* A CPU that chooses number types as a GeForce does, and so has two-floats. */
Device *two_float_device_open(void);
