// An installed tree works from any folder, also after it has been moved, and uninstalls without a trace.
#include "tests/support/command.h"

// Runs shell text in the test's folder, with $1 the build's folder and $2 the repository.
static TestCommand shell(const char *script) {
    const char *text = test_format("set -e -- \"$1\" \"$PWD\"; cd \"$0\"; %s", script);
    return TEST_COMMAND("bash", "-c", text, test_path("."), test_built(""));
}

#define MAKE                                                                                            \
    "env -u MAKEFLAGS make -s -C \"$2\" BUILD=\"$(realpath --relative-to=\"$2\" \"$1\")\" PREFIX='/my " \
    "tools' DESTDIR=\"$PWD/stage\" "

// Prints each link of the pages that leads nowhere.
#define BROKEN_LINKS(pages)                                                                      \
    "for page in " pages "; do"                                                                  \
    "  grep -o '](\\([^):#]*\\)[)#]' \"$page\" | sed 's/^](//; s/.$//' | while read -r link; do" \
    "    [ -e \"$(dirname \"$page\")/$link\" ] || echo \"$page: $link\"; done; done"

TEST(an_installed_tree_is_complete) {
    ck_assert_status(shell(MAKE "install-built; cp -R 'stage/my tools' moved"), 0);
    ck_assert_status(shell("moved/bin/simt-run moved/share/simt/kernels/demo.launch --gpu "
                           "moved/share/simt/gpus/tiny.ini --local 4 --no-timing"),
                     0);
    ck_assert_status(shell("moved/bin/simt-run -- true"), 0);
    TestCommand program =
        shell("moved/lib/simt/cuda/bin/nvcc -DBIAS=1 \"$2/tests/cc/programs/pointers.cu\" -lcurand;"
              "./a.out; mv moved 'moved again'; 'moved again/bin/simt-run' --quiet -- ./a.out;"
              "mv 'moved again' moved");
    ck_assert_status(program, 0);
    ck_assert_str_eq(program.out, "50\n50\n");
    ck_assert_status(shell("moved/bin/simt-lab start 1 work; moved/bin/simt-lab check work"), 1);
    ck_assert_contains(test_read(test_path("moved/share/man/man1/simt-run.1"), NULL),
                       ".TP\n\\fB\\&\\-\\-max\\-registers N\\fR\n");
    TestCommand completed = shell(". moved/share/bash-completion/completions/simt-run;"
                                  "_simt moved/bin/simt-run --max-r x; echo \"${COMPREPLY[@]}\";"
                                  "_simt moved/bin/simt-run ti --gpu; echo \"${COMPREPLY[@]}\";"
                                  "_simt moved/bin/simt-lab ch simt-lab; echo \"${COMPREPLY[@]}\"");
    ck_assert_str_eq(completed.out, "--max-registers\ntiny\ncheck\n");
    TestCommand broken = shell("cd moved/share/doc/simt;" BROKEN_LINKS("README.md docs/*.md"));
    ck_assert_status(broken, 0);
    ck_assert_str_eq(broken.out, "");
    TestCommand left = shell(MAKE "uninstall; find stage ! -type d");
    ck_assert_status(left, 0);
    ck_assert_str_eq(left.out, "");
}

// The example stands between .EX and .EE, with roff's escapes for a backslash and a minus sign.
TEST(the_manual_pages_example_builds_against_an_installed_tree) {
    ck_assert_status(shell(MAKE "install-built; mv 'stage/my tools' moved"), 0);
    ck_assert_status(shell("sed -n '/^\\.EX/,/^\\.EE/{/^\\./d;s/\\\\-/-/g;s/\\\\e/\\\\/g;p}' "
                           "moved/share/man/man3/simt.3 >example.c;"
                           "export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig;"
                           "sanitizers=$(readelf -d moved/lib/libsimt.so | sed -n "
                           "'s/.*libasan.*/-fsanitize=address,undefined/p');"
                           "cc -std=c99 -Wall -Wextra -Wpedantic -Werror $sanitizers example.c -o example "
                           "$(pkg-config --cflags --libs simt);"
                           "c++ -Wall -Werror -fsyntax-only -x c++ moved/include/simt.h"),
                     0);
    TestCommand run = shell("LD_LIBRARY_PATH=$PWD/moved/lib ./example");
    ck_assert_status(run, 1);
    ck_assert_contains(run.out, "x[999] is 2497.5, after ");
    ck_assert_contains(run.out, "line 2: out-of-bounds\n");
    ck_assert_contains(shell("readelf -d example").out, "[libsimt.so.0]");
    TestCommand exported =
        shell("diff <(nm -D --defined-only moved/lib/libsimt.so | awk '$2 != \"A\" { sub(/@.*/, \"\", $3); "
              "print $3 }' | sort)"
              " <(grep '^SIMT_API' moved/include/simt.h | grep -o 'simt_[a-z_]*(' | tr -d '(' | sort)");
    ck_assert_str_eq(exported.out, "");
}

TEST(the_readme_shows_commands_that_work) {
    ck_assert_status(shell("ln -s \"$1\" build; ln -s \"$2/kernels\" kernels"), 0);
    unsigned count = 0;
    for (const char *line = test_read("README.md", NULL); (line = strstr(line, "\nbuild/")); count++) {
        line++;
        const char *command = test_format("%.*s", (int)strcspn(line, "\n"), line);
        ck_assert_status(shell(command), strstr(command, "exits with 1") != NULL);
    }
    ck_assert_uint_ge(count, 5);
}

TEST(every_link_in_the_manual_leads_somewhere) {
    TestCommand broken = shell("cd \"$2\";" BROKEN_LINKS("README.md docs/*.md labs/*/*.md"));
    ck_assert_status(broken, 0);
    ck_assert_str_eq(broken.out, "");
}
