/* Every option that a command accepts: its own, the shared ones and the scene settings. */
#pragma once

#include "cli/command.h"
#include "scene/settings.h"

typedef struct {
    Option option;
    const char *group;      /* its heading; NULL for one of the command's own */
    const Setting *setting; /* NULL unless it sets that setting */
    const char *fixed;      /* the value that a switch gives to its setting */
    char *choices;          /* values worth suggesting, joined by "|"; may be "" */
    bool repeats_choices;   /* of the option before it */
    char *owned_name;
} ListedOption;

typedef struct {
    ListedOption *items; /* options of one group are neighbours */
    int count;
} OptionList;

OptionList option_list(const Command *command);
void option_list_release(OptionList *list);

/* Such as "-o, --output=OUT". The caller frees these. */
char *option_synopsis(const ListedOption *listed);
/* The help, with any choices, range and default. */
char *option_explanation(const ListedOption *listed);
