/* Which reads are proved in range. Every refused one really can leave its array. */
#include "compile.h"

static const char frame[] =
    "const TAPS: i32[5] = [1, 4, 6, 4, 1];\n"
    "op f(in a: i32[n], in b: i32[m], in longer: i32[n + 1], in flat: i32[n * 3], in lut: "
    "i32[256],\n"
    "     in bytes: u8[n], in shorts: u16[n], in tiny: i8[n], k: i32, u: u32, big: i64, p: i32x4,\n"
    "     in sheet: i32[n * m], in pixels: i32[n * m * 3], in thin: i32[k * m], in short: i32[n * "
    "m - 1],\n"
    "     in taps: i32[2 * k + 1], inout own: i64[n], out r: sum i32) {\n"
    "    temp best: argmin i32;\n"
    "    each i < n { best <- a[i]; }\n"
    "    REQUIRE\n"
    "    each i < BOUND { BODY }\n"
    "}\n";

typedef struct Read {
    const char *bound, *body; /* the bound may be followed by " if " and a requirement */
} Read;

static void check_reads(const Read *reads, size_t count, bool safe) {
    Arena arena = {0};
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const char *messages = NULL, *bound = reads[i].bound, *required = strstr(bound, " if "),
                   *text = replace(&arena, frame, "REQUIRE",
                                   required ? format(&arena, "require %s;", required + 4) : "");
        if (required) bound = arena_string(&arena, bound, (size_t)(required - bound));
        text = replace(&arena, replace(&arena, text, "BOUND", bound), "BODY", reads[i].body);
        bool accepted = compile(&arena, text, &messages);
        if (safe ? accepted : strstr(messages, "error: index ") != NULL) continue;
        print_error("under i < %s: %s\n%s\n", reads[i].bound, reads[i].body, messages);
        wrong++;
    }
    arena_free(&arena);
    assert_int_equal(wrong, 0);
}

static void safe_reads_are_accepted(void **state) {
    (void)state;
    static const Read reads[] = {
        {"n", "r <- a[i];"},
        {"n", "r <- a[n - 1 - i];"},
        {"n", "r <- a[0] + a[n - 1];"},
        {"n", "r <- a[i / 2] + a[i >> 1];"},
        {"n", "r <- longer[i + 1];"},
        {"n", "for c in 0..3 { r <- flat[3 * i + c]; }"},
        {"n - 1", "r <- a[i + 1];"},
        {"n / 2", "r <- a[2 * i + 1];"},
        {"(n + 1) / 2", "r <- a[2 * i];"},
        {"2 * n", "r <- a[i / 2];"},
        {"min(n, m)", "r <- a[i] + b[i];"},
        {"n", "for d in -2..=2 { r <- TAPS[d + 2]; }"},
        {"n", "for j in 0..m { r <- b[j]; }"},
        {"n", "for j in 0..=i { r <- a[i - j]; }"},
        {"n", "r <- lut[bytes[i]] + lut[255 - bytes[i]];"},
        {"n", "r <- lut[shorts[i] / 256] + lut[shorts[i] >> 8];"},
        {"n", "r <- lut[tiny[i] + 128];"},
        {"n", "r <- lut[k & 255] + lut[u % 256] + lut[i % 256] + lut[u8(k)];"},
        {"n", "r <- lut[k % 128 + 127];"},
        {"n", "r <- a[min(i + 1, n - 1)] + a[max(i - 1, 0)];"},
        {"n", "r <- a[clamp(big, 0, n - 1)];"},
        {"n", "let next = i + 1; if next < n { r <- a[next]; }"},
        {"n", "if i > 0 { r <- a[i - 1]; }"},
        {"n", "if i != 0 { r <- a[i - 1]; }"},
        {"n", "if i == n - 1 { r <- 0; } else { r <- a[i + 1]; }"},
        {"n", "if k >= 0 && k < m { r <- b[k]; }"},
        {"n", "if k < 0 || k >= m { r <- 0; } else { r <- b[k]; }"},
        {"n", "if !(u >= m) { r <- b[u]; }"},
        {"n", "if a[i] >= 0 && a[i] < m { r <- b[a[i]]; }"},
        {"n", "r <- i < m ? b[i] : 0;"},
        {"n", "r <- i32(i < m && b[i] > 0);"},
        {"n", "for j in 0..9 { if j >= m { break; } r <- b[j]; }"},
        {"n", "r <- p[i & 3];"},
        {"n", "r <- 0 - 1 >= 0 && 0 - 1 < n ? a[0 - 1] : 0;"},
        {"n", "if TAPS[0] > 1 { var t: i32[2]; t[2] = TAPS[5] + p[4]; r <- t[-1]; } r <- 0;"},
        {"n", "if true || k > 0 { r <- 0; } else { r <- a[k]; }"},
        {"n", "for x in 0..m { r <- sheet[i * m + x] + sheet[x + m * i] + sheet[x * n + i]; }"},
        {"n", "let row = (n - 1 - i) * m; for x in 0..m { r <- sheet[row + m - 1 - x]; }"},
        {"n", "for x in 0..m { for c in 0..3 { r <- pixels[(i * m + x) * 3 + c]; } }"},
        {"k", "for x in 0..m { r <- thin[i * m + x]; }"},
        {"n", "for d in -i64(k)..=k { if k < 100 { r <- lut[d + k]; } }"},
        {"n", "if best >= 0 && best < n { r <- a[best]; }"},
        {"n", "if own[i] >= 0 && own[i] < m { r <- b[own[i]]; }"},
        {"n", "let j = own[i]; if j >= 0 && j < m { own[i] = -1; r <- b[j]; }"},
        {"n", "let t: i32[1] = [k]; if t[0] >= 0 && t[0] < n { r <- a[t[0]]; }"},
        {"n", "for j in 0..2 * k + 1 { r <- taps[j]; }"},
        {"n", "for j in 0..=2 * k { r <- taps[2 * k - j]; }"},
        {"n if 2 * k + 1 > 0", "for d in -k..=k { r <- taps[d + k]; }"},
        {"1 if n > 0", "r <- a[0] + a[n - 1];"},
        {"1 if k >= 0 && k < n", "r <- a[k];"},
        {"1 if !(u >= n || n > m)", "r <- b[u];"},
        {"n if n <= m", "r <- b[i];"},
        {"n if m > 0", "r <- b[i * m / n] + b[m * i / n] + b[m - 1 - i * m / n];"},
        {"n if m > 0", "r <- b[(2 * i + 1) * m / (2 * n)] + b[(i * m + m / 2) / n];"},
        {"n if m > 0", "r <- b[i * (m - 1) / (n - 1)];"},
        {"n", "let j = i * m / n; if m > 0 { r <- b[j]; }"},
        {"n", "if i * m / n >= 0 && i * m / n < m { r <- b[i * m / n]; }"},
        {"n", "r <- lut[i * 256 / n];"},
        {"m", "r <- longer[i * n / m];"},
    };
    check_reads(reads, LENGTH(reads), true);
}

static void unsafe_reads_are_refused(void **state) {
    (void)state;
    static const Read reads[] = {
        {"1", "r <- a[0];"},
        {"1", "r <- a[n - 1];"},
        {"1", "r <- a[clamp(k, 0, n - 1)];"},
        {"n", "r <- b[i];"},
        {"n", "r <- b[i % m];"},
        {"n", "r <- a[i + 1];"},
        {"n", "r <- a[i - 1];"},
        {"n", "r <- a[n - i];"},
        {"n", "for c in 0..=3 { r <- flat[3 * i + c]; }"},
        {"n / 2", "r <- a[2 * i + 2];"},
        {"(n + 1) / 2", "r <- a[2 * i + 1];"},
        {"max(n, m)", "r <- a[i];"},
        {"n", "for d in -2..=3 { r <- TAPS[d + 2]; }"},
        {"n", "r <- lut[bytes[i] + 1];"},
        {"n", "r <- lut[shorts[i] / 255];"},
        {"n", "r <- lut[tiny[i]];"},
        {"n", "r <- lut[k % 256];"},
        {"n", "r <- lut[k & 256];"},
        {"n", "r <- lut[k & -2];"},
        {"n", "r <- lut[min(k, 255)];"},
        {"n", "r <- lut[min(abs(k), 255)];"},
        {"n", "r <- lut[min(shorts[i] * shorts[i], 255)];"},
        {"n", "if k >= 0 && k + 1 < 256 { r <- lut[k]; }"},
        {"n", "if u + 1 < 256 { r <- lut[u]; }"},
        {"n", "if big >= 0 && 2 * big < 256 { r <- lut[big]; }"},
        {"n", "if k >= 0 || k < m { r <- b[k]; }"},
        {"n", "if k >= 0 && k <= m { r <- b[k]; }"},
        {"n", "if i < m { r <- 0; } else { r <- b[i]; }"},
        {"n", "if i < m { r <- 0; } r <- b[i];"},
        {"n", "if i < m && k > 0 { r <- 0; } else { r <- a[i - m]; }"},
        {"n", "if f32(i) <= f32(m - 1) { r <- b[i]; }"},
        {"n", "for j in 0..m { r <- 0; } r <- b[0];"},
        {"n", "var j = i; if j >= 0 && j < n { j += 1; r <- a[j]; }"},
        {"n", "var t: i32[1]; if t[0] >= 0 && t[0] < n { t[0] = k; r <- a[t[0]]; }"},
        {"n", "r <- p[i % 5];"},
        {"n", "if false { r <- 0; } r <- a[k];"},
        {"n", "if false || k > 0 { r <- a[k]; }"},
        {"n", "if false && k > 0 { r <- 0; } else { r <- a[k]; }"},
        {"n", "for j in 0..2 { if false { break; } r <- a[k]; }"},
        {"n", "r <- sheet[i * m];"},
        {"n", "for x in 0..=m { r <- sheet[i * m + x]; }"},
        {"n + 1", "for x in 0..m { r <- sheet[i * m + x]; }"},
        {"n", "for x in 0..m { r <- sheet[(i - 1) * m + x]; }"},
        {"n", "for x in 0..m { r <- sheet[i * n + x]; }"},
        {"n", "for x in 0..m { r <- short[i * m + x]; }"},
        {"n", "for x in 0..m { r <- thin[i * m + x]; }"},
        {"n", "for x in 0..m { r <- pixels[(i * m + x) * 3 + 3]; }"},
        {"n", "for x in 0..m { r <- sheet[i32(i) * i32(m) + x]; }"},
        {"n", "for x in 0..m { if big < n { r <- sheet[big * m + x]; } }"},
        {"n", "for d in -k..=k { if k < 100 { r <- lut[d + k]; } }"},
        {"n", "if best < n { r <- a[best]; }"},
        {"n", "if own[i] >= 0 && own[i] < m { own[i] = -1; r <- b[own[i]]; }"},
        {"n", "if own[i] >= 0 && own[i] < m { for j in 0..2 { r <- b[own[i]]; own[i] = -1; } }"},
        {"n", "for j in 0..=2 * k + 1 { r <- taps[j]; }"},
        {"n", "for j in 0..4 * k + 1 { r <- taps[j / 2]; }"},
        {"n", "for d in -k..=k { r <- taps[d + k]; }"},
        {"1 if n > 0 || m > 0", "r <- a[0];"},
        {"1 if !(n == 0 && m == 0)", "r <- a[0];"},
        {"1 if k < n", "r <- a[k];"},
        {"1 if k >= 0 && f32(k) <= f32(n - 1)", "r <- a[k];"},
        {"1 if i64(k) * 4 < n && k >= 0", "r <- a[k * 4];"},
        {"n", "r <- b[i * m / n];"},
        {"n + 1 if m > 0", "r <- b[i * m / n];"},
        {"n if m > 0", "r <- b[(i + 1) * m / n];"},
        {"n if m > 0", "r <- b[(i - 1) * m / n];"},
        {"n if m > 0", "r <- b[(i * m + m) / n];"},
        {"n if m > 0", "r <- b[(i * m - 1) / n];"},
        {"n if m > 0", "r <- b[(i * m + n / 2) / n];"},
        {"n if m > 0", "r <- b[i * m / (n - 1)];"},
        {"n if m > 0", "r <- b[i32(i) * i32(m) / n];"},
        {"n", "if own[i] > 0 && own[i] <= m { r <- b[i * own[i] / n]; }"},
    };
    check_reads(reads, LENGTH(reads), false);
}

static void dead_code_excuses_nothing_that_it_uses(void **state) {
    (void)state;
    static const char *const specs[] = {
        "fn f(v: i32) -> i32 { return false ? g(v) : 0; } fn g(v: i32) -> i32 { return A[v]; }",
        "const B = false ? C : 0; const C = A[2];"};
    for (size_t i = 0; i < LENGTH(specs); i++) {
        Arena arena = {0};
        const char *messages = NULL;
        compile(&arena, format(&arena, "const A: i32[2] = [1, 2]; %s", specs[i]), &messages);
        assert_contains(messages, "error: index ");
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(safe_reads_are_accepted),
        cmocka_unit_test(unsafe_reads_are_refused),
        cmocka_unit_test(dead_code_excuses_nothing_that_it_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
