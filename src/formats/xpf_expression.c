/* Translates XaoS's expressions. They multiply what stands side by side, write a complex number as
 * {1;2}, group powers from the left, and give other meanings to some of our functions' names. */
#include "base/memory.h"
#include "base/str.h"
#include "formats/xpf_formulas.h"
#include "formula/formula.h"

#include <ctype.h>
#include <stdlib.h>

#define MOST_ARGUMENTS 2

typedef struct {
    Import *import;
    Value value;
    const char *at;
    int depth;
} Reader;

/* A and B stand for the arguments. */
static const char *const words[][2] = {
    {"z", "z"},
    {"c", "c"},
    {"p", "zprev"},
    {"n", "(n + (n == 0))"},
    {"i", "(0, 1)"},
    {"e", "exp(1)"},
    {"pi", "pi"},
    {"pi_2", "(pi/2)"},
    {"pi2", "(2*pi)"},
    {"sin", "sin(A)"},
    {"cos", "cos(A)"},
    {"tan", "tan(A)"},
    {"cot", "cotan(A)"},
    {"sinh", "sinh(A)"},
    {"cosh", "cosh(A)"},
    {"tanh", "tanh(A)"},
    {"coth", "cotanh(A)"},
    {"asin", "asin(A)"},
    {"acos", "(pi/2 - asin(A))"},
    {"atan", "atan(A)"},
    {"acot", "atan(1/(A))"},
    {"exp", "exp(A)"},
    {"log", "log(A)"},
    {"log2", "(log(A)/log(2))"},
    {"log10", "(log(A)/log(10))"},
    {"logn", "(log(B)/log(A))"},
    {"logcn", "(log(B)/log(A))"},
    {"pow", "((A)^(B))"},
    {"powi", "((A)^(B))"},
    {"powdc", "((A)^(B))"},
    {"powd", "((A)^real(B))"},
    {"sqr", "((A)^(A))"}, /* as XaoS computes it */
    {"sqrt", "sqrt(A)"},
    {"inv", "(1/(A))"},
    {"abs", "cabs(A)"},
    {"rabs", "abs(real(A))"},
    {"re", "real(A)"},
    {"im", "imag(A)"},
};

static char peek(Reader *reader)
{
    reader->at += strspn(reader->at, " \t\n");
    return *reader->at;
}

static bool take(Reader *reader, const char *any_of)
{
    bool found = peek(reader) && strchr(any_of, *reader->at);
    reader->at += found;
    return found;
}

static bool expected(const Reader *reader, const char *what)
{
    return import_fail(reader->import, reader->value.line, "%s: column %d: expected %s",
                       reader->value.name, (int)(reader->at - reader->value.text) + 1, what);
}

static bool read_sum(Reader *reader, char **text);

static bool read_number(Reader *reader, char **text)
{
    const char *start = reader->at;
    const char *at = start + (*start == '-' || *start == '+');
    size_t length = strspn(at, "0123456789.");
    if (length == 0)
        return expected(reader, "a value");
    at += length;
    if (tolower((unsigned char)*at) == 'e') {
        const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
        if (isdigit((unsigned char)*digits))
            at = digits + strspn(digits, "0123456789");
    }
    reader->at = at;
    text_append(text, *start == '-' ? "(%.*s)" : "%.*s", (int)(at - start) - (*start == '+'),
                start + (*start == '+'));
    return true;
}

static bool read_arguments(Reader *reader, int count, char *arguments[MOST_ARGUMENTS])
{
    for (int i = 0; i < count; i++) {
        if (!take(reader, i == 0 ? "([" : ";,"))
            return expected(reader, i == 0 ? "\"(\"" : "\";\"");
        if (!read_sum(reader, &arguments[i]))
            return false;
    }
    return count == 0 || take(reader, ")]") || expected(reader, "\")\"");
}

/* Reads the arguments that `pattern` has, and writes it with them. */
static bool read_call(Reader *reader, const char *pattern, char **text)
{
    char *arguments[MOST_ARGUMENTS] = {NULL, NULL};
    int count = strchr(pattern, 'B') ? 2 : strchr(pattern, 'A') != NULL;
    bool read = read_arguments(reader, count, arguments);
    for (; read && *pattern; pattern++) {
        if (isupper((unsigned char)*pattern))
            text_append(text, "%s", arguments[*pattern == 'B']);
        else
            text_append(text, "%c", *pattern);
    }
    free(arguments[0]);
    free(arguments[1]);
    return read;
}

static bool read_word(Reader *reader, char **text)
{
    const char *word = reader->at;
    while (isalnum((unsigned char)*reader->at) || *reader->at == '_')
        reader->at++;
    size_t length = (size_t)(reader->at - word);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strlen(words[i][0]) == length && str_equal_any_case_n(word, words[i][0], length))
            return read_call(reader, words[i][1], text);
    }
    return import_refuse(reader->import, reader->value.line, "the name %.*s in %s",
                         (int)(length < 40 ? length : 40), word, reader->value.name);
}

static bool read_primary(Reader *reader, char **text)
{
    char first = peek(reader);
    if (isalpha((unsigned char)first))
        return read_word(reader, text);
    if (first == '(' || first == '[')
        return read_call(reader, "(A)", text);
    if (!take(reader, "{"))
        return read_number(reader, text);
    for (int i = 0; i < 2; i++) {
        text_append(text, i == 0 ? "(" : ", ");
        peek(reader);
        if (!read_number(reader, text))
            return false;
        if (!take(reader, i == 0 ? ";," : "}"))
            return expected(reader, i == 0 ? "\";\"" : "\"}\"");
    }
    text_append(text, ")");
    return true;
}

static bool fits(const Reader *reader, const char *text)
{
    return strlen(text) <= FORMULA_MAX_LENGTH ||
           import_refuse(reader->import, reader->value.line, "a formula of over %d characters",
                         FORMULA_MAX_LENGTH);
}

/* A sign belongs to the number that it stands before, and otherwise to the whole power. */
static bool read_power(Reader *reader, char **text)
{
    bool negated = peek(reader) == '-' && !isdigit((unsigned char)reader->at[1]);
    reader->at += negated;
    char *power = NULL;
    bool read = read_primary(reader, &power);
    while (read && take(reader, "^")) {
        expression_group(&power);
        text_append(&power, "^");
        read = read_primary(reader, &power) && fits(reader, power);
    }
    if (read)
        text_append(text, negated ? "(-(%s))" : "%s", power);
    free(power);
    return read && fits(reader, *text);
}

static bool read_sum(Reader *reader, char **text)
{
    if (++reader->depth > FORMULA_MAX_NESTING)
        return import_refuse(reader->import, reader->value.line, "brackets over %d deep",
                             FORMULA_MAX_NESTING);
    while (read_power(reader, text)) {
        char next = peek(reader);
        if (!next || strchr(")];,", next)) {
            reader->depth--;
            return true;
        }
        bool written = take(reader, "+-*/");
        text_append(text, strchr("+-", next) ? " %c " : "%c", written ? next : '*');
    }
    return false;
}

char *xaos_expression(Import *import, Value value)
{
    Reader reader = {import, value, value.text, 0};
    char *text = NULL;
    if (!fits(&reader, value.text) || !read_sum(&reader, &text) ||
        (peek(&reader) && !expected(&reader, "an operator")))
        text_replace(&text, NULL);
    return text;
}
