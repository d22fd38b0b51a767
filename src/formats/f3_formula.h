/* Fraktaler 3's formulas: lists of opcodes, which it applies in turn, one list an iteration. */
#pragma once

#include "formats/import.h"

#define F3_MOST_POWER 1024

/* `flipped` is set if the scene's formula draws the file's picture mirrored in the real axis. */
bool f3_take_formulas(Import *import, const Value *formulas, int count, Scene *scene,
                      bool *flipped);
