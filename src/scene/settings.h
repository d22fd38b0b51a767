/* The one table of scene settings. It drives options, help, scene files, the manual and the panel.
 * Every value passes through it as text, so each is checked in one place. */
#pragma once

#include "scene/scene.h"

#include <stddef.h>

typedef enum {
    SETTING_DECIMAL, /* char *: a number of any length */
    SETTING_REAL,    /* double */
    SETTING_INT,     /* int */
    SETTING_BOOL,    /* bool */
    SETTING_CHOICE,  /* int, or an enum: an index for `choice` */
    SETTING_COLOUR,  /* uint8_t[3], sRGB, written #rrggbb */
    SETTING_CUSTOM,  /* has its own `parse` and `format` */
} SettingType;

typedef struct {
    const char *key;   /* the option's name, and the key in a scene file */
    const char *label; /* in the panel */
    const char *group; /* its heading in help and in the panel */
    const char *value; /* names the argument in help, such as "DEG" */
    const char *help;
    SettingType type;
    size_t offset; /* in Scene */
    double min, max;
    bool logarithmic;                 /* a slider for it should be */
    const char *(*choice)(int index); /* NULL past the last; also suggestions for SETTING_CUSTOM */
    bool (*parse)(Scene *scene, const char *text, Error *err); /* overrides the type's own */
    char *(*format)(const Scene *scene);
} Setting;

/* The table's second half: the colour settings. */
extern const Setting look_settings[];
extern const int look_setting_count;
Look look_default(void);

int setting_count(void);
const Setting *setting_at(int index);
/* NULL if there is no such key. */
const Setting *setting_find(const char *key);

/* On failure the scene is unchanged, and the message gives the cause but does not name the key. */
bool setting_parse(const Setting *setting, Scene *scene, const char *text, Error *err);
/* Text that parses back to the same value. The caller frees it. */
char *setting_format(const Setting *setting, const Scene *scene);
/* Its choices or suggestions, joined; "" if it has none. The caller frees the text. */
char *setting_choices(const Setting *setting, const char *separator);

typedef bool SettingGiven(const void *context, const char *key);

/* For a default scene to which some settings were applied. A place or a formula without a Julia
 * parameter means the parameter plane, and what is left out of the view comes from the home view.
 */
void settings_fill_gaps(Scene *scene, SettingGiven *given, const void *context);
