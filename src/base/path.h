#pragma once

#include <stdbool.h>

/* Whether `path` ends in `ending`, such as ".png", in any letter case. */
bool path_ends_with(const char *path, const char *ending);
