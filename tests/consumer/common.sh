# shellcheck shell=sh
# Sourced by each test, whose arguments are the checkout and a built kspecc.
set -eu
checkout=$1
export kspecc="$2"
PATH=${CMAKE_TOOLS:+$CMAKE_TOOLS:}$PATH
export CMAKE_BUILD_TYPE=None CFLAGS=-O0 CXXFLAGS=-O0
export CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
unset MAKEFLAGS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE

temporary=$(mktemp -d)
trap 'rm -rf "$temporary"' EXIT
trap 'exit 1' INT TERM
work="$temporary/café au lait"
mkdir -p "$work/sources"
cd "$work"
cp -R "$checkout/tests/consumer/project" project
for part in CMakeLists.txt README.md compiler docs runtime specs; do
    cp -R "$checkout/$part" sources
done

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Runs a command, and shows its output only if it fails. The output stays in $log.
log="$temporary/log"
quietly() {
    "$@" >"$log" 2>&1 || { cat "$log"; fail "$*"; }
}

# refused WORDS COMMAND...
refused() {
    words=$1
    shift
    if "$@" >"$log" 2>&1; then fail "this should not have worked: $*"; fi
    grep -q -e "$words" "$log" || { cat "$log"; fail "no '$words' from: $*"; }
}

# check_programs FOLDER
check_programs() {
    for program in from_c from_cpp; do
        printed=$("$1/$program") || fail "$1/$program"
        [ "$printed" = "3: -4 -7 -10" ] || fail "$1/$program printed '$printed'"
    done
}

# build_project FOLDER CMAKE_OPTION...
build_project() {
    folder=$1
    shift
    quietly cmake -S project -B "$folder" "$@"
    quietly cmake --build "$folder"
    check_programs "$folder"
}

# build_with_pkg_config PREFIX MAKE_OPTION...
build_with_pkg_config() (
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name kernspec.pc)")
    export PKG_CONFIG_PATH LD_LIBRARY_PATH="$PKG_CONFIG_PATH/..${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    shift
    quietly make -C project "$@"
    check_programs project/made
    rm -r project/made
)
