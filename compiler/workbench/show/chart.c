#include "workbench/show/chart.h"

#include <math.h>

bool make_chart(Chart *chart, const char *title, const HostArray *values) {
    kspec_type type = values->type;
    bool by_rows = type.rank == 2 && type.lanes == 1 && values->shape[0] <= MAX_LANES;
    if (type.rank != 1 && !by_rows) return false;
    size_t points = values->shape[type.rank - 1];
    *chart = (Chart){.title = title,
                     .values = values,
                     .series = by_rows ? (int)values->shape[0] : type.lanes,
                     .points = points,
                     .right = points ? (double)(points - 1) : 0};
    return true;
}

Extremes column_extremes(const Chart *chart, int series, size_t column, size_t columns) {
    Extremes extremes = {INFINITY, -INFINITY};
    size_t first = column * chart->points / columns, end = (column + 1) * chart->points / columns;
    for (size_t i = first; i < chart->points && (i < end || i == first); i++) {
        double value = (double)get_lane(chart->values, chart->values->type.rank == 2
                                                           ? series * chart->points + i
                                                           : i * chart->series + series);
        if (isfinite(value))
            extremes = (Extremes){fmin(extremes.least, value), fmax(extremes.greatest, value)};
    }
    return extremes;
}

Extremes chart_scale(const Chart *chart) {
    Extremes scale = {INFINITY, -INFINITY};
    for (int series = 0; series < chart->series; series++) {
        Extremes own = column_extremes(chart, series, 0, 1);
        scale = (Extremes){fmin(scale.least, own.least), fmax(scale.greatest, own.greatest)};
    }
    if (chart->is_histogram || scale.least >= scale.greatest)
        scale = (Extremes){fmin(scale.least, 0), fmax(scale.greatest, 0)};
    if (scale.least == scale.greatest) scale.greatest = 1;
    return scale;
}

const char *series_name(Arena *arena, const Chart *chart, int series) {
    return format(arena, "%s %d",
                  chart->is_histogram             ? "channel"
                  : chart->values->type.rank == 2 ? "row"
                                                  : "lane",
                  series);
}

/* Halved first, so that the gap between any two doubles is finite. */
double share_of(Extremes scale, double value) {
    return scale.least == scale.greatest
               ? 0.5
               : (value / 2 - scale.least / 2) / (scale.greatest / 2 - scale.least / 2);
}
