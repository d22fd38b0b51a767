/* OpenEXR files, written band by band: linear colour, and the raw channels that Kalles Fraktaler
 * and Fraktaler 3 also write (N, NF, T, DEX and DEY). */
#pragma once

#include "base/outfile.h"
#include "kernel/field.h"
#include "scene/scene.h"

typedef struct {
    int width, height;
    const Scene *scene;  /* stored inside */
    uint64_t iterations; /* the limit in force, never 0 */
} ExrDesc;

/* Host memory, one element a pixel, top row first. Bands may have any heights. */
typedef struct {
    int rows;
    const float *colours;  /* PIXELS_LINEAR */
    const Count *counts;   /* of the pixel centres */
    const Detail *details; /* of the same samples, with a lattice step of one pixel */
} ExrBand;

typedef struct ExrWriter ExrWriter;

/* `file` is open and stays the caller's: commit or discard it after destroying the writer. */
ExrWriter *exr_writer_create(OutFile *file, const ExrDesc *desc, Error *err);
/* Takes the next rows from the top. The last row completes the file. After a failure, destroy. */
bool exr_writer_add(ExrWriter *writer, const ExrBand *band, Error *err);
void exr_writer_destroy(ExrWriter *writer);
