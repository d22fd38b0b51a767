/* Smooth counts as a NumPy array: format 1.0, `<f8`, shape (height, width), infinity inside. */
#pragma once

#include "base/outfile.h"
#include "kernel/field.h"

/* Write the header, then every count from the top left in any number of calls, then commit. */
bool npy_write_header(OutFile *file, int width, int height, Error *err);
bool npy_write_counts(OutFile *file, const Count *counts, size_t count, Error *err);
