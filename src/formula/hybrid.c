#include "formula/hybrid.h"

#include "base/memory.h"
#include "formula/compile.h"
#include "formula/lexer.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void add_trimmed(Hybrid *hybrid, const char *from, const char *to)
{
    while (from < to && isspace((unsigned char)*from))
        from++;
    while (from < to && isspace((unsigned char)to[-1]))
        to--;
    hybrid->steps[hybrid->count++] = text_format("%.*s", (int)(to - from), from);
}

Hybrid hybrid_split(const char *text)
{
    Hybrid hybrid = {0};
    const char *rest = text;
    Tokens tokens = formula_is_body(text) ? (Tokens){0} : tokens_read(text, false);
    for (int i = 0; i < tokens.count && hybrid.count < FORMULA_MAX_PHASES - 1; i++) {
        if (token_is(&tokens.items[i], "then")) {
            add_trimmed(&hybrid, rest, text + tokens.items[i].offset);
            rest = text + tokens.items[i].offset + strlen("then");
        }
    }
    add_trimmed(&hybrid, rest, rest + strlen(rest));
    tokens_release(&tokens);
    return hybrid;
}

void hybrid_release(Hybrid *hybrid)
{
    while (hybrid->count > 0)
        hybrid_remove(hybrid, hybrid->count - 1);
}

char *hybrid_join(const Hybrid *hybrid)
{
    char *text = text_copy(hybrid->steps[0]);
    /* A comment runs to the end of its line. */
    for (int i = 1; i < hybrid->count; i++)
        text_append(&text, "%sthen %s", strchr(hybrid->steps[i - 1], ';') ? "\n" : " ",
                    hybrid->steps[i]);
    return text;
}

void hybrid_insert(Hybrid *hybrid, int index, const char *text)
{
    assert(hybrid->count < FORMULA_MAX_PHASES);
    for (int i = hybrid->count++; i > index; i--)
        hybrid->steps[i] = hybrid->steps[i - 1];
    hybrid->steps[index] = text_copy(text);
}

void hybrid_remove(Hybrid *hybrid, int index)
{
    free(hybrid->steps[index]);
    for (int i = index + 1; i < hybrid->count; i++)
        hybrid->steps[i - 1] = hybrid->steps[i];
    hybrid->count--;
}
