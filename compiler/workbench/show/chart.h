/* Results for the eye: charts in the terminal and in SVG, and summaries. */
#ifndef KSPEC_WORKBENCH_CHART_H
#define KSPEC_WORKBENCH_CHART_H

#include "workbench/trial/host_array.h"

#include <stdio.h>

/* One series for each lane of a 1-D array, or for each of the few rows of a 2-D one. */
typedef struct Chart {
    const char *title;
    const HostArray *values;
    int series;
    size_t points;
    bool is_histogram;
    double left, right; /* the ends of the horizontal axis */
} Chart;

/* The least and greatest finite values of something; `least > greatest` if there are none. */
typedef struct Extremes {
    double least, greatest;
} Extremes;

/* False if the array is not of a shape to chart. */
bool make_chart(Chart *chart, const char *title, const HostArray *values);
/* Of the points that fall in one of `columns` equal parts of a series. */
Extremes column_extremes(const Chart *chart, int series, size_t column, size_t columns);
/* A vertical axis that holds every series, and is never empty. */
Extremes chart_scale(const Chart *chart);
/* How far up the scale the value lies, from 0 to 1. */
double share_of(Extremes scale, double value);
const char *series_name(Arena *arena, const Chart *chart, int series);

void write_svg(Arena *arena, FILE *file, const Chart *chart);
/* Prints the values if they are few, and otherwise a summary and the chart, unless that is NULL. */
void show_array(Arena *arena, const char *name, const HostArray *values, const Chart *chart);

#endif
