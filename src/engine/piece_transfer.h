/* Runs a job of pieces that is in the host's memory on a device. */
#pragma once

#include "backend/pieces.h"

/* What that copies, both ways together. */
double piece_transfer_bytes(const PieceJob *job, double steps_of_a_piece);

/* Runs a part of the job, and waits for it. The job lies in `block`, which grows to hold it, from
 * its first part to its last. Only that brings back the results. */
bool piece_transfer_run(Device *device, Buffer *block, const PieceJob *job, Error *err);
