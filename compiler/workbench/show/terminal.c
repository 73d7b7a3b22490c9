/* Shows a result in the terminal. */
#include "workbench/show/chart.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { COLUMNS = 64, EIGHTHS = 8, MOST_IN_A_ROW = 16, MOST_ROWS = 16 };

static void draw_series(Arena *arena, const Chart *chart, int series, Extremes scale,
                        size_t columns) {
    static const char *const bars[EIGHTHS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const colours[MAX_LANES] = {"\033[31m", "\033[32m", "\033[34m", ""};
    bool coloured = chart->series > 1 && isatty(STDOUT_FILENO) && !getenv("NO_COLOR");
    int lines = chart->series > 1 ? 5 : 8, heights[COLUMNS];
    /* Rounded up, so that only the foot of the scale is blank. */
    for (size_t x = 0; x < columns; x++) {
        double peak = fmax(column_extremes(chart, series, x, columns).greatest, scale.least);
        heights[x] = (int)ceil(share_of(scale, peak) * lines * EIGHTHS);
    }
    if (chart->series > 1) printf("%14s%s\n", "", series_name(arena, chart, series));
    for (int y = lines - 1; y >= 0; y--) {
        const char *label =
            y && y < lines - 1 ? "" : format(arena, "%g", y ? scale.greatest : scale.least);
        printf("%12s │%s", label, coloured ? colours[series] : "");
        for (size_t x = 0; x < columns; x++) {
            int above = heights[x] - y * EIGHTHS;
            fputs(bars[above < 0 ? 0 : above > EIGHTHS ? EIGHTHS : above], stdout);
        }
        puts(coloured ? "\033[0m" : "");
    }
}

static void draw_chart(Arena *arena, const Chart *chart) {
    size_t columns = chart->points < COLUMNS ? COLUMNS / chart->points * chart->points : COLUMNS;
    Extremes scale = chart_scale(chart);
    for (int series = 0; series < chart->series; series++)
        draw_series(arena, chart, series, scale, columns);
    printf("%14s%-16.7g%*.7g\n", "", chart->left, (int)columns - 16, chart->right);
}

static void summarize_lane(const HostArray *values, int lane) {
    kspec_type type = values->type;
    Lane least = INFINITY, greatest = -INFINITY, total = 0;
    size_t counted = 0, not_numbers = 0;
    for (size_t i = lane, count = lane_count(values); i < count; i += type.lanes) {
        Lane value = get_lane(values, i);
        not_numbers += isnan(value) != 0;
        if (isnan(value)) continue;
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
        total += value;
        counted++;
    }
    printf("  ");
    if (type.lanes > 1) printf("lane %d: ", lane);
    if (counted)
        printf("min %s, max %s, mean %Lg, sum %.*Lg%s", lane_text(type, least).text,
               lane_text(type, greatest).text, total / counted, holds_floats(type) ? 7 : 20, total,
               not_numbers ? ", apart from " : "");
    if (not_numbers) printf("%zu NaN", not_numbers);
    printf("\n");
}

void show_array(Arena *arena, const char *name, const HostArray *values, const Chart *chart) {
    int rank = values->type.rank;
    if (!rank) {
        printf("%s = %s\n", name, elements_text(arena, values, 0, 1));
        return;
    }
    size_t elements = lane_count(values) / values->type.lanes, width = values->shape[rank - 1];
    printf("%s: %s%s\n", name, array_type_text(arena, values), elements ? "" : ", empty");
    if (!elements) return;
    if (width <= MOST_IN_A_ROW && elements / width <= MOST_ROWS) {
        for (size_t first = 0; first < elements; first += width)
            printf("  %s\n", elements_text(arena, values, first, width));
        if (chart && chart->is_histogram) draw_chart(arena, chart);
        return;
    }
    for (int lane = 0; lane < values->type.lanes; lane++) summarize_lane(values, lane);
    if (chart) draw_chart(arena, chart);
}
