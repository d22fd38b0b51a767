/* A data folder as release 1.0 left it. Every later release must find the bookmark in it. */
#include "support/harness.h"

#include "viewer/store/bookmarks.h"

#include <stdlib.h>

static void the_bookmark_is_found(void **state)
{
    (void)state;
    setenv("XDG_DATA_HOME", TESTS_FOLDER "/promises/format-1", 1);
    Bookmarks bookmarks = bookmarks_read();
    assert_int_equal(bookmarks.count, 1);
    assert_string_equal(bookmarks.items[0].name, "Ship's wake");
    assert_null(bookmarks.items[0].problem);
    assert_string_equal(bookmarks.items[0].scene.zoom, "1.250e0");
    bookmarks_release(&bookmarks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bookmark_is_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
