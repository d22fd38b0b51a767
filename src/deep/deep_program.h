/* The Program that iterates a typed formula's samples as offsets from its reference orbits. */
#pragma once

#include "deep/table.h"
#include "kernel/job.h"
#include "program/program.h"

/* For a job that is placed as perturbed, at the table's float width. A sample whose rounding comes
 * to matter, by a rule that is `leniency` times as loose as exactness, is left as COUNT_LOST. One
 * that outruns an orbit starves, unless the table is `final`. */
Program *deep_program(const DeepTable *table, const Job *job, bool final, double leniency);
