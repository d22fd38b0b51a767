/* Whether floats draw a typed formula's view exactly, found by iterating a sparse lattice in floats
 * and in doubles. That needs no model of the formula's rounding. It runs on the host, so its
 * verdict is the same for every band, and a GPU needs no doubles for it. */
#pragma once

#include "engine/deep_sampler.h"

typedef enum { AUDIT_GOES_ON, AUDIT_PASSED, AUDIT_FAILED } AuditVerdict;

typedef struct Audit Audit;

Audit *audit_create(void);
void audit_destroy(Audit *audit);

/* Tries the plan for floats against that for doubles. Either may be perturbed, but doubles have to
 * tell the job's samples apart. The last audit serves if it was of the same. */
bool audit_begin(Audit *audit, const Scene *scene, const Formula *formula, const Job *job,
                 Plan floats, Plan doubles, Error *err);
/* Makes some progress even with no budget. */
bool audit_step(Audit *audit, double budget_ms, Error *err);
AuditVerdict audit_verdict(const Audit *audit);
