#pragma once

/* Monotonic milliseconds since an arbitrary moment. */
double clock_ms(void);
