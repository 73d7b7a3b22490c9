#include "ir/c_names.h"

#include "support/text.h"

#include <string.h>

bool is_taken_in_c(const char *name) {
    static const char words[] =
        "alignas alignof and and_eq asm assert auto bitand bitor case catch char class co_await "
        "co_return co_yield compl complex concept const const_cast consteval constexpr constinit "
        "decltype default delete do double dynamic_cast enum errno explicit export extern far "
        "float friend goto i386 imaginary inline int interface linux long math_errhandling mutable "
        "namespace near new noexcept noreturn not not_eq nullptr offsetof operator or or_eq pixel "
        "private protected public register reinterpret_cast requires restrict short signed sizeof "
        "small static static_assert static_cast stderr stdin stdout struct sun switch template "
        "this "
        "thread_local throw try typedef typeid typename typeof typeof_unqual union unix unsigned "
        "using va_arg va_copy va_end va_list va_start vector virtual void volatile while xor "
        "xor_eq "
        "aligned_alloc quick_exit at_quick_exit CHAR_BIT CHAR_MAX CHAR_MIN EXIT_FAILURE "
        "EXIT_SUCCESS "
        "HUGE_VAL INT_MAX INT_MIN LONG_MAX LONG_MIN M_E M_PI RAND_MAX SIZE_MAX UINT_MAX FLT_MAX "
        "FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON";
    size_t length = strlen(name);
    bool is_size_type = length > 2 && equal(name + length - 2, "_t") &&
                        (is_one_of(name, "size_t ssize_t ptrdiff_t wchar_t float_t double_t time_t "
                                         "clock_t div_t off_t index_t") ||
                         starts_with(name, "int") || starts_with(name, "uint"));
    return is_size_type || is_one_of(name, words);
}

bool can_name_module(Arena *arena, const char *name) {
    const char *upper = upper_case(arena, name);
    bool is_word = *upper >= 'A' && *upper <= 'Z' &&
                   !upper[strspn(upper, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
    return is_word && !is_one_of(upper, "KSPEC CL") && !starts_with(upper, "KSPEC_");
}

const char *constant_macro(Arena *arena, const Module *module, const char *name) {
    return upper_case(arena, format(arena, "%s_%s", module->name, name));
}
