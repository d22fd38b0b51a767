#include "formula/compile.h"

#include "base/memory.h"
#include "base/str.h"
#include "formula/bare.h"
#include "formula/body.h"

#include <stdlib.h>
#include <string.h>

typedef enum { PART_PLANE, PART_START, PART_FORMULA } Part;

typedef struct {
    Inputs inputs;
    int start;
    Sketch sketch;
    TextPlace place;
} Compiler;

static bool is_too_long(const char *text)
{
    return str_length_up_to(text, FORMULA_MAX_LENGTH + 1) > FORMULA_MAX_LENGTH;
}

/* "z = z^2 + c" alone is a bare expression, as whoever types it means it to be. */
bool formula_is_body(const char *text)
{
    const char *brace = text_find_code(text, "{");
    /* The braces of z^{2} are TeX's. */
    if (text_find_code(text, ":") || (brace && (brace == text || brace[-1] != '^')))
        return true;
    if (is_too_long(text))
        return false;
    Tokens tokens = tokens_read(text, false);
    bool assigns = false;
    bool separates = false;
    int brackets = 0;
    for (const Token *token = tokens.items; token->kind != TOKEN_END; token++) {
        brackets += token_is(token, "(") - token_is(token, ")");
        separates |= brackets == 0 && token_is(token, ",");
        bool opens_step =
            token == tokens.items + 1 || (token > tokens.items + 1 && token_is(token - 2, "then"));
        if (token_is(token, "=")) {
            assigns = true;
            separates |= !opens_step || !token_is(token - 1, "z");
        }
    }
    tokens_release(&tokens);
    return assigns && separates;
}

static bool read_part(Compiler *compiler, Part part, const char *text, Error *err)
{
    if (is_too_long(text))
        return error_set(err, ERROR_INPUT, "it is longer than %d bytes", FORMULA_MAX_LENGTH);
    bool body = part == PART_FORMULA && formula_is_body(text);
    Tokens tokens = tokens_read(text, body);
    Parser parser = {.first = tokens.items, .next = tokens.items, .inputs = &compiler->inputs};
    if (part == PART_PLANE)
        compiler->inputs.pixel = bare_read_plane(&parser);
    else if (part == PART_START)
        compiler->start = bare_read_start(&parser);
    else if (body)
        body_read(&parser, text_find_code(text, "{") != NULL, &compiler->sketch);
    else
        bare_read(&parser, compiler->start, &compiler->sketch);

    bool ok = !parser.complaint;
    if (!ok) {
        TextPlace place = compiler->place = text_place(text, parser.culprit->offset);
        error_set(err, ERROR_INPUT, "%s", parser.complaint);
        if (strchr(text, '\n'))
            error_prefix(err, "line %d, column %d", place.line, place.column);
        else
            error_prefix(err, "column %d", place.column);
    }
    free(parser.complaint);
    tokens_release(&tokens);
    return ok;
}

static bool check_functions(const FormulaDesc *desc, Error *err)
{
    for (int i = 0; i < FORMULA_FUNCTIONS; i++)
        if (desc->functions[i] && !function_find(desc->functions[i]))
            return error_set(err, ERROR_INPUT, "fn%d: there is no function called \"%.40s\"", i + 1,
                             desc->functions[i]);
    return true;
}

const Formula *formula_compile(const FormulaDesc *desc, TextPlace *place, Error *err)
{
    Dag dag = dag_create();
    Compiler compiler = {.inputs = inputs_create(desc, &dag), .place = {0, 1, 1}};
    compiler.start = dag_constant(&dag, 0, 0);
    bool ok = check_functions(desc, err) &&
              (!desc->plane || read_part(&compiler, PART_PLANE, desc->plane, err)) &&
              (!desc->start || read_part(&compiler, PART_START, desc->start, err)) &&
              read_part(&compiler, PART_FORMULA, desc->text, err);
    const Formula *formula = ok ? sketch_finish(&compiler.sketch, &compiler.inputs, err) : NULL;
    if (place)
        *place = compiler.place;
    free(compiler.sketch.next);
    dag_release(&dag);
    return formula;
}
