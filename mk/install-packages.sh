#!/bin/sh
# Installs those of the named Debian packages that are missing, as root or through sudo.
# LLVM in a name, as in clang-LLVM, stands for the version that llvm-version.sh chooses. A name that ends in
# ? is of a package that only some releases have.
set -euf

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of these, where LLVM is 15 or later: $*" >&2
    exit 1
fi

wanted=$*
find_missing() {
    packages=$wanted
    case $wanted in *LLVM*)
        version=$(sh "$(dirname "$0")/llvm-version.sh") || return
        packages=$(echo "$wanted" | sed "s/LLVM/$version/g")
    esac
    missing=
    for package in $packages; do
        name=${package%\?}
        dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -qx installed && continue
        [ "$name" = "$package" ] || [ -n "$(apt-cache search --names-only "^$name\$")" ] || continue
        missing="$missing $name"
    done
}

# A fresh system may have no lists of packages to choose a version from, until it has been updated.
find_missing 2>/dev/null || missing=" $wanted"
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "There is no sudo here. As root, run: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi

apt="$as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300"
# One broken source should not stop packages that come from another.
$apt update || true
find_missing
echo "Installing:$missing"
$apt install -y --no-install-recommends $missing
