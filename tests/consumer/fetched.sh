#!/bin/sh
# FetchContent from a git URL, which builds kspecc inside the user's project.
# shellcheck source=tests/consumer/common.sh
. "$(dirname "$0")/common.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
quietly git -C sources init
quietly git -C sources add .
quietly git -C sources -c user.name=Test -c user.email=test@example.invalid commit -m Release
quietly git -C sources tag release

build_project build -G Ninja "-DKERNSPEC_URL=file://$work/sources" -DCMAKE_UNITY_BUILD=ON

quietly cmake --install build --prefix "$work/prefix"
[ ! -e prefix ] || fail "Kernspec added itself to the user's installation"
quietly ninja -C build -t commands from_c
flags=$(grep -e "-o CMakeFiles/from_c\.dir" "$log")
case $flags in *-Wall*) fail "Kernspec's warning flags reached the user's sources" ;; esac
case $flags in *-ffp-contract=off*) ;; *) fail "the user's C is compiled without -ffp-contract=off" ;; esac
