#!/bin/sh
# Fills TOOLKIT/bin and TOOLKIT/lib64. Each further argument is a library of ours and its vendor's names, between
# spaces. The links are relative, and lead to the same places once the folder is installed as lib/simt/cuda.
#
# A program that the host's compiler links, as CMake's are, may get no run path, and yet must run by itself. So the
# archives here, and all of lib64/scripts, are linker scripts. Each names a filter: a library that only lists symbols,
# which the loader takes from the real one beside it. A filter has no soname, so the linker records its whole path.
set -eu
cd "$1"
shift
rm -rf bin lib64
# CMake knows a toolkit by its folder nvvm/libdevice.
mkdir -p bin lib64/stubs lib64/scripts nvvm/libdevice
ln -s ../../simt-cc bin/hipcc
ln -s ../../simt-cc bin/nvcc
ln -sfn lib64 lib # as ROCm has it
cd lib64

all=
for row; do
    library=${row%% *}
    filter=${library%.so}-filter.so
    all="$all $library"
    ln -s "../../$filter" .
    for name in $row; do
        ln -s "../../$library" "$name"
        case $name in
        libsimt-* | *.so.*) ;;
        *)
            echo "INPUT(../$filter)" >"scripts/$name"
            echo "INPUT(../$filter)" >"scripts/${name%.so}_static.a"
            echo "INPUT(./$filter)" >"${name%.so}_static.a"
            ;;
        esac
    done
done
echo "INPUT(AS_NEEDED($all))" >libsimt-all.a
ln -s ../libcuda.so stubs
for name in cudadevrt culibos nvToolsExt; do
    echo '!<arch>' | tee "scripts/lib$name.a" >"lib$name.a"
done
