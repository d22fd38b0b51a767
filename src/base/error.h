/* A failure is a kind and a sentence. Functions that can fail return false or NULL and fill one. */
#pragma once

#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    ERROR_FAILED,    /* the work could not be done: exit status 1 */
    ERROR_DEVICE,    /* the same, but another device might succeed */
    ERROR_INPUT,     /* bad usage or bad input: exit status 2 */
    ERROR_CANCELLED, /* exit status 130 */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024];
} Error;

/* Records a failure, unless `err` already holds one. Returns false, for `return error_set(...)`. */
bool error_set(Error *err, ErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "CONTEXT: " before the recorded message. Returns false. */
bool error_prefix(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
