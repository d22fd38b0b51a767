/* Remarks on a scene that is valid, but most likely not what was meant. */
#pragma once

#include "cli/command.h"

/* NULL if there are none. The caller frees it. */
char *advice_on(const Invocation *invocation);
