/* The rows of the settings table that say what is iterated. */
#pragma once

#include "scene/setting.h"

extern const Setting formula_settings[];
extern const int formula_setting_count;
