#include "fuzz.h"

static bool read_text(Import *import, char *text, Scene *scene)
{
    TomlNode *root = toml_parse(text, strlen(text), import->err);
    bool read = root && f3_read(import, root, scene);
    toml_destroy(root);
    return read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_scene(data, size, read_text);
    return 0;
}
