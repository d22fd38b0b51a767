/* A Program as the text of a GPU kernel, in PTX, for the driver to compile. The text is made of
 * fixed words and of numbers: nothing that the user typed is in it. */
#pragma once

#include "backend/ptx/launch.h"
#include "program/program.h"

typedef struct {
    char *text;          /* the caller frees it */
    size_t thread_bytes; /* what a thread keeps between slices */
} PtxKernel;

/* For a GPU of this major compute capability. */
PtxKernel ptx_kernel(const Program *program, int capability);

/* The addresses of its tables and then its uniforms, one to a word. The first PTX_MOST_WORDS are
 * the kernel's last parameter, and all of them must be at `more_words` if there are more. */
size_t ptx_word_count(const Program *program);
size_t ptx_parameter_words(const Program *program);
void ptx_words(const Program *program, uint64_t *words);
