#!/bin/sh
# The default, static build: its packages, and a moved installation by find_package and pkg-config.
# shellcheck source=tests/consumer/common.sh
. "$(dirname "$0")/common.sh"

# cmocka is found through pkg-config, and the copy has no tests/.
quietly cmake -S sources -B build -G Ninja -DBUILD_TESTING=OFF -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
quietly cmake --build build
quietly cmake --install build --prefix "$work/first"
quietly cpack --config build/CPackConfig.cmake -B "$work/packages" -G "TGZ;DEB"
mv first "moved à part"
rm -r sources build

build_project by_make -G "Unix Makefiles" "-DCMAKE_PREFIX_PATH=$work/moved à part"
build_with_pkg_config "$work/moved à part"

mkdir tarball
tar -xzf packages/kernspec-*.tar.gz -C tarball --strip-components 1
build_with_pkg_config "$work/tarball"
for spec in tarball/share/kernspec/*.kspec; do quietly tarball/bin/kspecc --check "$spec"; done

# Only a Debian system can unpack this one.
command -v dpkg-deb >/dev/null || exit 0
dpkg-deb --field packages/kernspec_*.deb Depends | grep -q opencl || fail "the .deb needs no OpenCL"
dpkg-deb --extract packages/kernspec_*.deb debian
build_project by_ninja -G Ninja "-DCMAKE_PREFIX_PATH=$work/debian/usr"
