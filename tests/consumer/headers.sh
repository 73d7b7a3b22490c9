#!/bin/sh
# What C and C++ compilers make of generated code.
# shellcheck source=tests/consumer/common.sh
. "$(dirname "$0")/common.sh"

compile() {
    compiler=${CC:-cc}
    case $1 in c++*) compiler="${CXX:-c++} -x c++" ;; esac
    standard=$1
    shift
    $compiler -std="$standard" -Wall -Wextra -Wpedantic -Werror -Isources/runtime/include -Imade "$@"
}

for spec in sources/specs/*.kspec; do quietly "$kspecc" -o made "$spec"; done
for header in made/*.h made/*.h; do echo "#include \"${header#made/}\""; done >all.c
for standard in c99 c11 c++11; do quietly compile $standard -fsyntax-only all.c; done
quietly compile c99 -fsyntax-only made/*.c

# Clang warns of other things than GCC does.
for spec in "$checkout"/tests/ops/specs/*.kspec; do quietly "$kspecc" -o tested "$spec"; done
CC=clang quietly compile c11 -Wshadow -Wconversion -Wmissing-prototypes -Wcast-align -Wfloat-equal \
    -Wdouble-promotion -Wmissing-variable-declarations -fsyntax-only made/*.c tested/*.c

# write_call TYPE CALL
write_call() {
    printf '#include "vector.h"\nkspec_status call(%s array) { return %s; }\n' "$1" "$2" >call.c
}
for standard in c11 c++11; do
    write_call kspec_i64_2d "vector_index_2d(NULL, array)"
    quietly compile $standard -fsyntax-only call.c
    write_call kspec_f64_1d "vector_multiply(NULL, array, array, array)"
    quietly compile $standard -fsyntax-only call.c

    # With -w, only true errors stop the compiler.
    write_call kspec_i64_1d "vector_index_2d(NULL, array)"
    refused "error" compile $standard -w -fsyntax-only call.c
    write_call kspec_i32_1d "vector_index_1d(NULL, array)"
    refused "error" compile $standard -w -fsyntax-only call.c
    write_call kspec_i64_1d "vector_multiply(NULL, array, array, array)"
    refused "error" compile $standard -w -fsyntax-only call.c
    write_call kspec_i64_2d "vector_index_2d(NULL, array, array)"
    refused "error" compile $standard -w -fsyntax-only call.c
done

# write_use STATEMENT
write_use() {
    printf '#include <kernspec.hpp>\n#include "vector.h"\nvoid use(kspec::Context &context) {
    kspec::Array<kspec_f32_1d> a(context, 3, std::vector<float>(3)); %s; }\n' "$1" >use.c
}
write_use "a.fill(1); a.slice(0, 1).read(); kspec::check(vector_multiply(nullptr, a, a, a))"
CXX=clang++ quietly compile c++11 -Wshadow -Wconversion -fsyntax-only use.c
write_use "a.write(std::vector<int>(3))"
refused "another element type" compile c++11 -fsyntax-only use.c

sed 's/\(KSPEC_DESCRIPTOR_VERSION != \)[0-9]*/\10/' made/vector.c >outdated.c
refused "different descriptor versions" compile c11 -fsyntax-only outdated.c

awk 'BEGIN {
    for (i = 0; i < 5000; i++) printf "/*é\"\\n??)\t%d*/", i
    print "\nkernel void run(global int *values) { values[0] = 1; }"
}' >kernel.cl
awk 'BEGIN {
    print "extern op run(out values: i32[n]) from \"kernel.cl\";"
    for (i = 0; i < 80; i++)
        printf "op add%d(in v: f32[n], out total: sum f32) { each i < n { total <- v[i] + %d; } }\n", i, i
}' >big.kspec
quietly "$kspecc" -o made big.kspec
for file in kernel.cl made/big.cl; do
    [ "$(wc -c <$file)" -gt 70000 ] || fail "$file is too short to prove anything"
done

cat >dump.c <<'END'
#include <kernspec/descriptor.h>
#include <stdio.h>
#include <string.h>

extern const kspec_op *const kspec_ops_big[];

int main(int count, char **words) {
    for (const kspec_op *const *op = kspec_ops_big; count == 2 && *op; op++)
        if (strcmp((*op)->name, words[1]) == 0)
            for (const char *const *piece = (*op)->source; *piece; piece++) fputs(*piece, stdout);
    return 0;
}
END
# Nothing is launched, so the runtime can stay out.
printf 'void %s(void) {}\n' kspec_run kspec_run_host kspec_run_host_pitched kspec_run_reference >stubs.c
# -Wpedantic refuses a literal of more than 4095 characters, which is below MSVC's limits.
quietly compile c99 -o dump dump.c stubs.c made/big.c -lm
section() { sed -n '/^#ifdef PASS_add0_1$/,/^#endif$/p' | sed -n '/^INLINE void visit(.*{$/,$p'; }
./dump big_add0 | section >embedded
[ -s embedded ] || fail "no kernels are embedded"
section <made/big.cl | sed '/^#endif$/q' | cmp - embedded ||
    fail "the embedded kernels differ from the .cl file"
./dump big_run | sed -n '/^#line 1 "kernel.cl"/,$p' | sed -n 2,3p | cmp - kernel.cl ||
    fail "the embedded kernel differs from the user's file"
