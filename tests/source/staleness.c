// The cache must notice a file that arrives where the compiler looked in vain, or that leaves.
#include <stdlib.h>
#include <unistd.h>

#include "tests/source/probe.h"

// VALUE is 1 until the file arrives, and 2 while it is there.
static const struct {
    const char *text, *arrival;
} sources[] = {
    {"#if __has_include(\"tuning.h\")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n", "first/tuning.h"},
    {"#if __has_include(<deep/er/tuning.h>)\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n",
     "absent/deep/er/tuning.h"},
    {"#define NAME \"tuning.h\"\n#if __has_include(NAME)\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n",
     "second/tuning.h"},
    {"#include <asks.h>\n", "second/beside.h"},
    {"#include <asks_next.h>\n", "second/asks_next.h"},
    {"#include <value.h>\n", "first/value.h"}, // it hides the one in the second folder
};

TEST_EACH(a_header_that_arrives_or_leaves_is_noticed, sources) {
    setenv("SIMT_CACHE_DIR", test_path("cache"), true);
    test_write("first/asks_next.h",
               "#if __has_include_next(<asks_next.h>)\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n");
    test_write("second/asks.h",
               "#if __has_include(\"beside.h\")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n");
    test_write("second/value.h", "#define VALUE 1\n");
    TestKernel kernel = {.text = test_format("%s" STORES_VALUE, sources[_i].text),
                         .options = test_format("-I'%s' -I'%s' -I'%s'", test_path("absent"),
                                                test_path("first"), test_path("second"))};
    ck_assert_int_eq(value_of(kernel), 1);
    const char *arrived = test_write(sources[_i].arrival, "#define VALUE 2\n");
    ck_assert_int_eq(value_of(kernel), 2);
    ck_assert_int_eq(unlink(arrived), 0);
    ck_assert_int_eq(value_of(kernel), 1);
}
