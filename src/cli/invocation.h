/* From a command line to an Invocation, in two steps, so that --help works whatever else is given.
 */
#pragma once

#include "cli/command.h"

/* Finds the command and splits up the rest. Release the invocation whether or not this succeeds. */
bool invocation_parse(Invocation *invocation, int argc, const char **argv, Error *err);
/* Checks the shared options, opens FILE and builds the scene. */
bool invocation_resolve(Invocation *invocation, Error *err);
void invocation_release(Invocation *invocation);
