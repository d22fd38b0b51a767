/* Fractint's formulas: the entries of a .frm, and those that a .par holds or names. */
#pragma once

#include "formats/entries.h"

/* Whether the text between an entry's braces is a formula, and not parameters. */
bool frm_is_body(const char *body);
/* Whether a body has `word` outside its comments, in any letter case. */
bool frm_mentions(const char *body, const char *word);
/* The name in a block's heading, without "frm:" before it or the symmetry after. The caller frees
 * it. */
char *frm_name(const char *heading);

/* Makes the body the scene's formula. */
bool frm_apply(Import *import, Cursor body, Scene *scene);

typedef struct {
    char *name; /* in lower case */
    Cursor body;
    const char *file; /* NULL for the file that is being opened */
    bool checked;     /* whether `fault` is known, for a listing of many entries that use it */
    char *fault;
} FrmEntry;

/* The formulas that the entries of one file may name. Other files are read only as they are needed.
 * `own` are the file's blocks, whose text must outlast it. */
FrmLibrary *frm_library_create(const Source *source, const Blocks *own);
void frm_library_destroy(FrmLibrary *library);

/* Looks in the library of `import`. `file`, which may be NULL, is where the formula is said to be.
 * Refuses the entry if it is nowhere. */
FrmEntry *frm_library_find(Import *import, Value name, const char *file);
