/* The layout that Fractint's .par and Ultra Fractal's .ugr share: entries of the form
 * `name { key=value ... }`, with comments from ";" and lines joined by a final backslash. */
#pragma once

#include "formats/import.h"
#include "formats/text.h"

typedef struct {
    char *name; /* what precedes the brace on its line */
    Cursor body;
    bool closed;
} Block;

typedef struct {
    Block *blocks;
    int count;
} Blocks;

/* Cuts up `text`, which the blocks point into. Release them even after a failure. */
bool blocks_index(Import *import, char *text, Blocks *index);
void blocks_release(Blocks *blocks);

/* Reads the body of one entry. A NULL `result` only asks whether it can be read. */
typedef bool EntryReader(Import *import, Cursor body, void *result);

/* Reads the entry that `import` names, or the only one. Otherwise lists them all, and fails. */
bool entries_read(Import *import, Blocks *index, EntryReader *reader, void *result);

/* Cuts off the next word. Its name is in lower case, and its text is NULL if it has no "=". */
bool entry_next(Cursor *body, Value *value);
