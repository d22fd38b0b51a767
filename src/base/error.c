#include "base/error.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool error_set(Error *err, ErrorKind kind, const char *format, ...)
{
    if (err->kind != ERROR_NONE)
        return false;
    err->kind = kind;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    return false;
}

bool error_prefix(Error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *context = text_vformat(format, args);
    va_end(args);
    Error cause = *err;
    err->kind = ERROR_NONE;
    error_set(err, cause.kind, "%s: %s", context, cause.message);
    free(context);
    return false;
}
