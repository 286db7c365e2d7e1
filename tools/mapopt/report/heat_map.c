/* A heat map is one path for each shade, made of runs of equal cells. */
#include "report/axis.h"

#include <math.h>

enum { BLANK = 0, SHADES = 32, KEY_GAP = 12, KEY_WIDTH = 12 };

/* From pale yellow through teal to dark blue, so darker is higher in grey too. */
static unsigned shade_colour(int shade)
{
    static const double stops[][3] = {
        {250, 246, 190}, {150, 212, 170}, {50, 165, 190}, {36, 90, 165}, {14, 26, 84}};
    double position = 3.9999 * (shade - 1) / (SHADES - 1);
    const double *from = stops[(int)position];
    const double *to = stops[(int)position + 1];
    unsigned colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (unsigned)(from[i] + (to[i] - from[i]) * fmod(position, 1));
    return colour;
}

static void draw_shade(FILE *out, int shade, unsigned char cells[][REPORT_HEAT_CELLS], int rows,
                       int columns)
{
    fprintf(out, "<path stroke=\"#%06x\" d=\"M0 0", shade_colour(shade));
    int pen_row = 0;
    int pen_column = 0;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int start = column;
            while (column < columns && cells[row][column] == shade)
                column++;
            if (column == start)
                continue;
            fprintf(out, "m%d %dh%d", start - pen_column, row - pen_row, column - start);
            pen_row = row;
            pen_column = column;
        }
    }
    fputs("\"/>\n", out);
}

void report_heat_map(report_chart *chart, report_axis scale, const double *values, int rows,
                     int columns)
{
    if (rows < 1 || columns < 1)
        return;
    if (scale.low == scale.high)
        report_axis_fit(&scale, values, (size_t)rows * (size_t)columns);
    report_axis_settle(&scale, 0);
    chart->heat = scale;
    chart->has_heat = true;

    int high = rows < REPORT_HEAT_CELLS ? rows : REPORT_HEAT_CELLS;
    int wide = columns < REPORT_HEAT_CELLS ? columns : REPORT_HEAT_CELLS;
    unsigned char cells[REPORT_HEAT_CELLS][REPORT_HEAT_CELLS] = {{BLANK}};
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns; column++) {
            double value = values[row * columns + column];
            if (!report_axis_shows(&scale, value))
                continue;
            int shade =
                1 + (int)fmin(SHADES - 1, fmax(0, SHADES * report_axis_share(&scale, value)));
            unsigned char *cell = &cells[row * high / rows][column * wide / columns];
            *cell = shade > *cell ? shade : *cell;
        }
    }
    FILE *out = chart->page->out;
    fprintf(out,
            "<g shape-rendering=\"crispEdges\" transform=\"translate(0 %d)scale(%g %g)"
            "translate(0 .5)\">\n",
            chart->height, (double)chart->width / wide, -(double)chart->height / high);
    for (int shade = 1; shade <= SHADES; shade++)
        draw_shade(out, shade, cells, high, wide);
    fputs("</g>\n", out);
}

void report_heat_key(const report_chart *chart)
{
    FILE *out = chart->page->out;
    int left = chart->width + KEY_GAP;
    double height = (double)chart->height / SHADES;
    for (int shade = 1; shade <= SHADES; shade++)
        fprintf(out, "<path d=\"M%d %.1fh%dv%.1fH%d\" fill=\"#%06x\"/>", left,
                chart->height - shade * height, KEY_WIDTH, height + 0.5, left, shade_colour(shade));
    report_tick ticks[REPORT_MAX_TICKS];
    for (int i = report_axis_ticks(&chart->heat, chart->height / 50, ticks) - 1; i >= 0; i--)
        fprintf(out, "<text x=\"%d\" y=\"%.1f\">%s</text>", left + KEY_WIDTH + 4,
                4 + chart->height * (1 - report_axis_share(&chart->heat, ticks[i].value)),
                ticks[i].label);
    fprintf(out, "<text text-anchor=\"middle\" transform=\"translate(%d %d)rotate(90)\">",
            left + 72, chart->height / 2);
    report_text(chart->page, chart->heat.label ? chart->heat.label : "");
    fputs("</text>\n", out);
}
