/* The table, its copy in CSV, and the summary. */
#include "bench.h"

#include <math.h>
#include <string.h>

typedef struct Name {
    char text[96];
} Name;

static Name name_of(const char *operation, const char *detail) {
    Name name;
    snprintf(name.text, sizeof name.text, "%s%s%s", operation, detail ? ", " : "",
             detail ? detail : "");
    return name;
}

bool is_wanted(const Bench *bench, const char *operation, const char *detail) {
    if (!bench->only) return true;
    const Name name = name_of(operation, detail);
    for (const char *word = bench->only; *word; word += *word == '|') {
        const size_t length = strcspn(word, "|");
        for (const char *at = name.text; length && *at; at++)
            if (strncmp(at, word, length) == 0) return true;
        word += length;
    }
    return false;
}

void begin_report(const Bench *bench) {
    const kspec_device_info *device = kspec_context_device(bench->context);
    printf("%s (%s %s), arrays of up to %zu MiB\n", device->name, device->platform, device->driver,
           bench->bytes >> 20);
    if (bench->read_ceiling > 0)
        printf("Ceilings: %.0f GB/s to read, %.0f GB/s to copy\n", bench->read_ceiling / 1e9,
               bench->copy_ceiling / 1e9);
    if (bench->csv)
        fputs("device,suite,operation,detail,microseconds,gigabytes_per_second,share_of_floor,peer,"
              "ratio,counted,failed,remark\n",
              bench->csv);
}

void begin_suite(Bench *bench, const char *suite) {
    bench->suite = suite;
    printf("\n%-52s %10s %7s %6s  %-10s %10s %6s\n", suite, "us", "GB/s", "floor", "peer", "us",
           "ratio");
}

/* The text, in quotes. */
static void write_field(FILE *csv, const char *text, char end) {
    fputc('"', csv);
    for (; text && *text; text++) fprintf(csv, *text == '"' ? "\"%c" : "%c", *text);
    fprintf(csv, "\"%c", end);
}

/* Nothing for a figure that was not measured. */
static void write_number(FILE *csv, double number) {
    if (number > 0 && isfinite(number)) fprintf(csv, "%.6g", number);
    fputc(',', csv);
}

static void write_row(const Bench *bench, const Row *row) {
    const char *texts[] = {kspec_context_device(bench->context)->name, bench->suite, row->operation,
                           row->detail};
    for (size_t i = 0; i < LENGTH(texts); i++) write_field(bench->csv, texts[i], ',');
    write_number(bench->csv, row->seconds * 1e6);
    write_number(bench->csv, row->bytes / row->seconds / 1e9);
    write_number(bench->csv, row->floor_seconds / row->seconds);
    write_field(bench->csv, row->peer, ',');
    write_number(bench->csv, row->peer_seconds / row->seconds);
    fprintf(bench->csv, "%d,%d,", row->score != NULL, row->failed);
    write_field(bench->csv, row->remark, '\n');
    fflush(bench->csv);
}

static void add_to_score(Score *score, const Name *name, double ratio) {
    score->logarithms += log(ratio);
    if (score->rows++ > 0 && ratio >= score->worst) return;
    score->worst = ratio;
    snprintf(score->worst_row, sizeof score->worst_row, "%s", name->text);
}

void report(Bench *bench, const Row *row) {
    const Name name = name_of(row->operation, row->detail);
    printf("%-52s %10.1f ", name.text, row->seconds * 1e6);
    if (row->bytes > 0) printf("%7.1f ", row->bytes / row->seconds / 1e9);
    else printf("%8s", "");
    if (row->floor_seconds > 0) printf("%5.0f%%", 100 * row->floor_seconds / row->seconds);
    else printf("%6s", "");
    if (row->peer)
        printf("  %-10s %10.1f %5.2fx", row->peer, row->peer_seconds * 1e6,
               row->peer_seconds / row->seconds);
    printf("%s%s\n", *row->remark ? "  " : "", row->remark);
    fflush(stdout);
    bench->failures += row->failed;
    if (row->score) add_to_score(row->score, &name, row->peer_seconds / row->seconds);
    if (bench->csv) write_row(bench, row);
}

/* An operation counts once, by the geometric mean of its rows. */
void summarize(const Bench *bench) {
    const Score *worst = NULL;
    double logarithms = 0;
    int operations = 0;
    for (const Score *score = bench->scores; score < bench->scores + WORK_KINDS; score++) {
        if (!score->rows) continue;
        logarithms += score->logarithms / score->rows;
        operations++;
        if (!worst || score->worst < worst->worst) worst = score;
    }
    if (worst)
        printf("\nAgainst the best library, over %d operation(s): geometric mean %.2fx, worst row "
               "%.2fx (%s)\n",
               operations, exp(logarithms / operations), worst->worst, worst->worst_row);
    if (bench->failures) printf("Rows that failed, or agree with no peer: %d\n", bench->failures);
}
