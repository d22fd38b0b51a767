#include "formats/frm.h"

#include "base/memory.h"
#include "base/str.h"
#include "base/utf8.h"
#include "scene/scene_formula.h"

#include <stdlib.h>

/* The caller frees it. */
static char *without_comments(const char *body)
{
    char *text = text_copy(body);
    char *to = text;
    for (const char *at = body; *at; at += *at == ';' ? strcspn(at, "\n") : 1)
        if (*at != ';')
            *to++ = *at;
    *to = '\0';
    return text;
}

bool frm_mentions(const char *body, const char *word)
{
    char *text = without_comments(body);
    bool found = str_contains_any_case(text, word);
    free(text);
    return found;
}

static bool has_any(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (str_contains_any_case(text, *words))
            return true;
    return false;
}

/* Parameters can have the signs of a formula too, in a path, a type or their colours, but then they
 * have keys that no formula would choose for its variables. */
bool frm_is_body(const char *body)
{
    static const char *const signs[] = {":", "|", "<", "pixel", NULL};
    static const char *const keys[] = {"corners=", "center-mag",
                                       "formulaname=", "initorbit=", NULL};
    static const char *const likely_keys[] = {
        "reset", "type=", "colors=", "map=", "filename=", NULL};
    char *text = without_comments(body);
    bool is_body = has_any(text, signs) && !has_any(text, keys) &&
                   (strchr(text, ',') || (strchr(text, ':') && strchr(text, '(')) ||
                    !has_any(text, likely_keys));
    free(text);
    return is_body;
}

char *frm_name(const char *heading)
{
    if (str_equal_any_case_n(heading, "frm:", strlen("frm:")))
        heading += strlen("frm:");
    heading += strspn(heading, " \t");
    return text_format("%.*s", (int)strcspn(heading, " \t("), heading);
}

/* Fractint computes one pixel after another, and never clears a variable. */
static void check_carrying(Import *import, const Scene *scene)
{
    Error later = {0}; /* the whole scene is checked once it is read */
    const Formula *formula = scene_compile(scene, &later);
    if (formula && formula->carries_over)
        import_leave_out(import, "the values that its variables keep from the pixel before");
    formula_release(formula);
}

bool frm_apply(Import *import, Cursor body, Scene *scene)
{
    /* The comments name the author and explain the parameters, so they stay if there is room. They
     * are in any encoding, and a scene is in UTF-8. */
    char *text = str_length_up_to(body.at, FORMULA_MAX_LENGTH) < FORMULA_MAX_LENGTH
                     ? utf8_printable(body.at)
                     : NULL;
    if (!text || strlen(text) + strlen("{}") > FORMULA_MAX_LENGTH)
        text_replace(&text, without_comments(body.at));
    text_replace(&text, text_format("{%s}", text));
    bool read = import_setting(import, (Value){"the formula", text, body.line}, "formula", scene);
    free(text);
    if (read && !import->listing)
        check_carrying(import, scene);
    return read;
}
