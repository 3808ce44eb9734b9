#!/bin/sh
# Packs the tree that `make deb` installed under BUILD/deb into BUILD/simt_VERSION_ARCHITECTURE.deb.
set -eu
version=$2
llvm=$(sh "$(dirname "$0")/../mk/llvm-version.sh")
cd "$1/deb"
tree=debian/simt

strip --strip-unneeded $tree/usr/bin/* $tree/usr/lib/simt/*.so $tree/usr/lib/libsimt.so.*
gzip -9n $tree/usr/share/man/man?/*
cat $tree/usr/share/doc/simt/LICENSE - >$tree/usr/share/doc/simt/copyright <<END

/usr/lib/simt/libsimt-cufft.so holds a copy of FFTW, by Matteo Frigo and the Massachusetts Institute of
Technology. That file is therefore under the GNU General Public License, version 2 or later; see
/usr/share/common-licenses/GPL-2. FFTW's source is Debian's source package fftw3.
END

# dpkg-shlibdeps knows a package's tree by its DEBIAN folder. It also insists on a source package's control file,
# though it needs nothing from it.
mkdir -m 755 $tree/DEBIAN
touch debian/control
libraries=$(dpkg-shlibdeps -O -l$tree/usr/lib/simt $tree/usr/bin/* $tree/usr/lib/simt/*.so $tree/usr/lib/libsimt.so.*)
echo 'activate-noawait ldconfig' >$tree/DEBIAN/triggers

cat >$tree/DEBIAN/control <<END
Package: simt
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The simt authors
Section: devel
Priority: optional
Installed-Size: $(du -sk $tree/usr | cut -f1)
Depends: ${libraries#*=}, g++, binutils, clang-$llvm, llvm-$llvm, llvm-spirv-$llvm, glslang-tools, spirv-tools, fonts-inter, fonts-jetbrains-mono
Recommends: ocl-icd-libopencl1, libthrust-dev, libcub-dev, libcu++-dev, libomp-$llvm-dev | libomp-dev
Suggests: pocl-opencl-icd, libclc-$llvm, mesa-vulkan-drivers
Description: SIMT GPU emulator and simulator for testing and teaching
 Runs OpenCL, CUDA and Vulkan compute kernels as warps on the CPU, finds their
 bugs, and explains their speed. Includes a compiler for whole CUDA and HIP
 programs, a viewer, a self-grading course and a C library.
END
dpkg-deb --root-owner-group --build $tree ..
