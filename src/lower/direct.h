/* Direct iteration of a typed formula, for views that the float type resolves by itself. */
#pragma once

#include "formula/formula.h"
#include "kernel/job.h"
#include "program/program.h"

/* For a job that is placed and not perturbed. `converge` is the standard test's, or 0. In floats, a
 * sample that is beyond their range is left as COUNT_LOST. */
Program *lower_direct(const Formula *formula, const Job *job, double converge);
