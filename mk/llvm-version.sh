#!/bin/sh
# Prints the version of LLVM to build on: one of which Debian's packages give clang, the tools and llvm-spirv.
# SIMT_LLVM_VERSION chooses. Otherwise one that is installed comes first, and then one that can be. Among those,
# the order is that of frontend/source/tools.c: 15, which the timing was calibrated with, and then the newest.
set -eu
oldest=15

# The best of the versions that have all three packages among the names on standard input.
best() {
    complete=$(sed -nE 's/^(clang|llvm|llvm-spirv)-([0-9]+)$/\2/p' | sort -n | uniq -c |
        awk -v oldest=$oldest '$1 == 3 && $2 >= oldest { print $2 }')
    echo "$complete" | grep -x $oldest || echo "$complete" | tail -n 1
}

installed() {
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u
}

available() {
    apt-cache search --names-only '^(clang|llvm|llvm-spirv)-[0-9]+$' | cut -d' ' -f1 | sort -u
}

version=${SIMT_LLVM_VERSION:-$(installed | best)}
version=${version:-$(available | best)}
if [ -z "$version" ]; then
    echo "This system has no packages of clang, llvm and llvm-spirv in one version from $oldest on." >&2
    exit 1
fi
echo "$version"
