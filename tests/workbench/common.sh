# shellcheck shell=sh
# Sourced by each test, whose first arguments are the checkout and a built kspec. The test runs in a
# temporary folder that holds the sample files and ops.kspec.
set -eu
checkout=$1
PATH=$(dirname "$2"):$PATH
unset KSPEC_STYLE

temporary=$(mktemp -d)
trap 'rm -rf "$temporary"' EXIT
trap 'exit 1' INT TERM
log=$temporary/log
cp -R "$checkout/tests/workbench/files" "$temporary/café au lait"
cd "$temporary/café au lait"
cp "$checkout/tests/workbench/ops.kspec" .

fail() {
    cat "$log"
    echo "FAILED: $*" >&2
    exit 1
}

# exits STATUS COMMAND...     leaves the output in $log
exits() {
    expected=$1 status=0
    shift
    "$@" >"$log" 2>&1 || status=$?
    [ "$status" = "$expected" ] || fail "status $status, not $expected, from: $*"
}

# said TEXT...     the last command's output has each, whatever its spaces and line breaks
said() {
    for text; do
        tr -s ' \n' '  ' <"$log" | grep -q -F -e "$text" || fail "no '$text' in the output"
    done
}

# holds FILE LINE...
holds() {
    file=$1
    shift
    printf '%s\n' "$@" | diff - "$file" >"$log" || fail "$file is not as expected"
}
