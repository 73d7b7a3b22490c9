/* Draws a chart as SVG: filled steps for a histogram, and lines for anything else. */
#include "workbench/show/chart.h"

#include <math.h>

enum { LEFT = 80, TOP = 44, WIDTH = 768, HEIGHT = 360, RIGHT = 40, BOTTOM = 40, MOST_MARKS = 64 };

static double height_of(Extremes scale, double value) {
    return TOP + HEIGHT * (1 - share_of(scale, value));
}

/* Ticks fall on multiples of 1, 2 or 5 times a power of ten. */
static void draw_axis(FILE *file, Extremes scale, bool vertical, bool whole) {
    double rough = fmax(scale.greatest / 8 - scale.least / 8, whole ? 1 : 1e-300),
           unit = pow(10, floor(log10(rough)));
    double step = unit * (rough <= unit ? 1 : rough <= 2 * unit ? 2 : rough <= 5 * unit ? 5 : 10);
    for (int i = 0; i <= 8; i++) {
        double tick = (ceil(scale.least / step) + i) * step;
        if (tick - scale.greatest > step / 1000) return;
        double x = LEFT + WIDTH * share_of(scale, tick), y = height_of(scale, tick);
        if (vertical)
            fprintf(file,
                    "<path d=\"M%d %.1fh%d\" stroke=\"#ddd\"/>\n<text x=\"%d\" y=\"%.1f\" "
                    "text-anchor=\"end\">%.8g</text>\n",
                    LEFT, y, WIDTH, LEFT - 6, y + 4, tick);
        else
            fprintf(file,
                    "<path d=\"M%.1f %dv5\" stroke=\"#333\"/>\n<text x=\"%.1f\" y=\"%d\" "
                    "text-anchor=\"middle\">%.8g</text>\n",
                    x, TOP + HEIGHT, x, TOP + HEIGHT + 20, tick);
    }
}

static void draw_steps(FILE *file, const Chart *chart, int series, Extremes scale, size_t columns) {
    fprintf(file, "<path fill-opacity=\"0.3\" d=\"M%d %d", LEFT, TOP + HEIGHT);
    for (size_t x = 0; x < columns; x++)
        fprintf(file, "V%.1fH%.1f",
                height_of(scale, column_extremes(chart, series, x, columns).greatest),
                LEFT + WIDTH * (double)(x + 1) / (double)columns);
    fprintf(file, "V%dZ\"/>\n", TOP + HEIGHT);
}

/* Where a column has many points, the line spans them all. It breaks where none is finite. */
static void draw_line(FILE *file, const Chart *chart, int series, Extremes scale, size_t columns) {
    char move = 'M';
    fputs("<path fill=\"none\" stroke-width=\"1.5\" stroke-linejoin=\"round\" "
          "stroke-linecap=\"round\" d=\"",
          file);
    for (size_t column = 0; column < columns; column++) {
        Extremes own = column_extremes(chart, series, column, columns);
        bool is_drawn = own.least <= own.greatest;
        if (is_drawn)
            fprintf(file, "%c%.1f %.1fV%.1f%s", move,
                    LEFT + WIDTH * share_of((Extremes){0, (double)(columns - 1)}, (double)column),
                    height_of(scale, own.least), height_of(scale, own.greatest),
                    columns <= MOST_MARKS ? "m-3 0h6h-3m0 -3v6v-3" : "");
        move = is_drawn ? 'L' : 'M';
    }
    fputs("\"/>\n", file);
}

void write_svg(Arena *arena, FILE *file, const Chart *chart) {
    static const char *const colours[MAX_LANES] = {"#d62728", "#2ca02c", "#1f5fd0", "#777777"};
    size_t columns = chart->points < WIDTH ? chart->points : WIDTH;
    Extremes scale = chart_scale(chart);
    int width = LEFT + WIDTH + RIGHT, height = TOP + HEIGHT + BOTTOM;
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" font-family=\"sans-serif\" font-size=\"12\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n<text x=\"%d\" y=\"26\" "
            "font-size=\"16\">%s: %s</text>\n",
            width, height, width, height, LEFT, chart->title,
            array_type_text(arena, chart->values));
    draw_axis(file, scale, true, !holds_floats(chart->values->type));
    draw_axis(file, (Extremes){chart->left, chart->right}, false, !chart->is_histogram);
    for (int series = 0; series < chart->series; series++) {
        const char *colour = colours[chart->series > 1 ? series : 2];
        fprintf(file, "<g fill=\"%s\" stroke=\"%s\">\n", colour, colour);
        (chart->is_histogram ? draw_steps : draw_line)(file, chart, series, scale, columns);
        if (chart->series > 1)
            fprintf(file, "<text x=\"%d\" y=\"26\" stroke=\"none\" text-anchor=\"end\">%s</text>\n",
                    LEFT + WIDTH - 75 * (chart->series - 1 - series),
                    series_name(arena, chart, series));
        fputs("</g>\n", file);
    }
    fprintf(file, "<path d=\"M%d %dv%dh%d\" fill=\"none\" stroke=\"#333\"/>\n</svg>\n", LEFT, TOP,
            HEIGHT, WIDTH);
}
