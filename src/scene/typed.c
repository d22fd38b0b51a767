#include "scene/typed.h"

#include "base/memory.h"
#include "base/str.h"

_Static_assert(sizeof(Typed) == sizeof(((Typed *)0)->all), "`all` covers every member");

Typed typed_copy(const Typed *typed)
{
    Typed copy;
    for (size_t i = 0; i < COUNT_OF(copy.all); i++)
        copy.all[i] = text_copy(typed->all[i]);
    return copy;
}

void typed_release(Typed *typed)
{
    for (size_t i = 0; i < COUNT_OF(typed->all); i++)
        text_replace(&typed->all[i], NULL);
}

bool typed_same(const Typed *a, const Typed *b)
{
    for (size_t i = 0; i < COUNT_OF(a->all); i++)
        if (!str_same(a->all[i], b->all[i]))
            return false;
    return true;
}
