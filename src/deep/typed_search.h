/* The nucleus of lowest period in a part of the screen, for a typed formula with one state. */
#pragma once

#include "deep/model.h"
#include "orbit/period_search.h"

/* As period_search, but it proves nothing. */
bool typed_period_search(const PeriodSearchDesc *desc, const Model *model, const Monitor *monitor,
                         LowestPeriod *lowest, Error *err);
