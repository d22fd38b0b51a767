#include "program/program.h"

#include <stdlib.h>

void program_destroy(Program *program)
{
    if (!program)
        return;
    free(program->code);
    free(program->stages);
    free(program->exits);
    free(program->moves);
    free(program->variables);
    free(program);
}
