#include "report/chart.h"

#include "report/axis.h"

#include <math.h>
#include <string.h>

enum { TOP = 10, BOTTOM = 44, RIGHT = 100, CHARACTER_WIDTH = 7, LINE_HEIGHT = 15 };

const char *report_colour(int index)
{
    /* Okabe and Ito's palette, with grey for its black. */
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#777777", "#f0e442"};
    return colours[(unsigned)index % (sizeof colours / sizeof *colours)];
}

double report_x(const report_chart *chart, double value)
{
    return chart->width * fmin(100, fmax(-100, report_axis_share(&chart->x, value)));
}

double report_y(const report_chart *chart, double value)
{
    return chart->height * (1 - fmin(100, fmax(-100, report_axis_share(&chart->y, value))));
}

void report_legend(report_chart *chart, const char *label, const char *colour)
{
    if (!label || chart->legend_count == REPORT_MAX_LEGEND)
        return;
    snprintf(chart->legend[chart->legend_count].label, sizeof chart->legend[0].label, "%s", label);
    chart->legend[chart->legend_count++].colour = colour;
}

static void write_label(report_page *page, const char *anchor, double x, double y, int angle,
                        const char *text)
{
    fprintf(page->out, "<text text-anchor=\"%s\" transform=\"translate(%.1f %.1f)rotate(%d)\">",
            anchor, x, y, angle);
    report_text(page, text ? text : "");
    fputs("</text>\n", page->out);
}

static int widest_label(const report_axis *axis, int wanted)
{
    report_tick ticks[REPORT_MAX_TICKS];
    size_t longest = 1;
    for (int i = report_axis_ticks(axis, wanted, ticks) - 1; i >= 0; i--)
        if (strlen(ticks[i].label) > longest)
            longest = strlen(ticks[i].label);
    return CHARACTER_WIDTH * (int)longest;
}

static int wanted_y_ticks(const report_chart *chart)
{
    return chart->height / (chart->y.names ? LINE_HEIGHT : 40);
}

static void draw_x_axis(const report_chart *chart)
{
    report_tick ticks[REPORT_MAX_TICKS];
    int room = chart->x.names ? widest_label(&chart->x, REPORT_MAX_TICKS) + 4
                              : (int)fmax(64, widest_label(&chart->x, 8) + 20);
    int count = report_axis_ticks(&chart->x, chart->width / room, ticks);
    for (int i = 0; i < count; i++) {
        double x = report_x(chart, ticks[i].value);
        if (!chart->x.names)
            fprintf(chart->page->out, "<path d=\"M%.1f 0V%d\" stroke=\"#e4e7eb\"/>", x,
                    chart->height + 4);
        write_label(chart->page, "middle", x, chart->height + 18, 0, ticks[i].label);
    }
    write_label(chart->page, "middle", chart->width / 2.0, chart->height + 37, 0, chart->x.label);
}

static void draw_y_axis(const report_chart *chart)
{
    report_tick ticks[REPORT_MAX_TICKS];
    int count = report_axis_ticks(&chart->y, wanted_y_ticks(chart), ticks);
    for (int i = 0; i < count; i++) {
        double y = report_y(chart, ticks[i].value);
        if (!chart->y.names)
            fprintf(chart->page->out, "<path d=\"M-4 %.1fH%d\" stroke=\"#e4e7eb\"/>", y,
                    chart->width);
        write_label(chart->page, "end", -7, y + 4, 0, ticks[i].label);
    }
    write_label(chart->page, "middle", 13 - chart->left, chart->height / 2.0, -90, chart->y.label);
}

void report_chart_begin(report_page *page, report_chart *chart)
{
    chart->page = page;
    chart->width = chart->width > 0 ? chart->width : 760;
    chart->height = chart->height > 0 ? chart->height : 280;
    chart->legend_count = 0;
    chart->has_heat = false;
    report_axis_settle(&chart->x, 0.01);
    report_axis_settle(&chart->y, 0.05);
    chart->left = 32 + widest_label(&chart->y, wanted_y_ticks(chart));

    int width = chart->left + chart->width + RIGHT;
    int height = TOP + chart->height + BOTTOM;
    fputs("<figure><figcaption>", page->out);
    report_text(page, chart->title ? chart->title : "");
    fprintf(page->out,
            "</figcaption>\n<svg role=\"img\" width=\"%d\" height=\"%d\" "
            "viewBox=\"%d %d %d %d\">\n",
            width, height, -chart->left, -TOP, width, height);
    draw_x_axis(chart);
    draw_y_axis(chart);
    /* A nested picture clips what is drawn in it. */
    fprintf(page->out, "<svg width=\"%d\" height=\"%d\">\n", chart->width, chart->height);
}

void report_chart_end(report_chart *chart)
{
    FILE *out = chart->page->out;
    fprintf(out, "</svg><rect width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#9aa5b1\"/>\n",
            chart->width, chart->height);
    if (chart->has_heat)
        report_heat_key(chart);
    fprintf(out, "</svg>\n<div class=\"legend\" style=\"margin-left:%dpx;max-width:%dpx\">",
            chart->left, chart->width);
    for (int i = 0; i < chart->legend_count; i++) {
        fprintf(out, "<span><i style=\"background:%s\"></i>", chart->legend[i].colour);
        report_text(chart->page, chart->legend[i].label);
        fputs("</span> ", out);
    }
    fputs("</div></figure>\n", out);
}

void report_line(report_chart *chart, const char *label, const char *colour,
                 report_line_style style, const double *x, const double *y, size_t count)
{
    FILE *out = chart->page->out;
    fprintf(out,
            "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-linejoin=\"round\" "
            "stroke-linecap=\"round\"%s d=\"",
            colour, style == REPORT_DASHED ? " stroke-dasharray=\"5 6\"" : "");
    double last_x = NAN;
    double last_y = NAN;
    for (size_t i = 0; i < count; i++) {
        if (!report_axis_shows(&chart->x, x[i]) || !report_axis_shows(&chart->y, y[i])) {
            last_x = NAN;
            continue;
        }
        double at_x = report_x(chart, x[i]);
        double at_y = report_y(chart, y[i]);
        if (isnan(last_x))
            fprintf(out, "M%.1f %.1fh0", at_x, at_y);
        else if (hypot(at_x - last_x, at_y - last_y) < 0.5)
            continue;
        else
            fprintf(out, style == REPORT_STEPS ? "H%.1fV%.1f" : "L%.1f %.1f", at_x, at_y);
        last_x = at_x;
        last_y = at_y;
    }
    fputs("\"/>\n", out);
    report_legend(chart, label, colour);
}

void report_bars(report_chart *chart, const char *label, int series, int series_count,
                 const double *values, const double *errors)
{
    FILE *out = chart->page->out;
    double band = (double)chart->width / fmax(1, chart->x.name_count);
    double width = fmin(70, 0.8 * band / series_count);
    double base = chart->y.log ? chart->height : report_y(chart, 0);
    for (int i = 0; i < chart->x.name_count; i++) {
        if (!report_axis_shows(&chart->y, values[i]))
            continue;
        double left = report_x(chart, i + 0.5) + width * (series - series_count / 2.0);
        fprintf(out, "<path d=\"M%.1f %.1fV%.1fh%.1fV%.1f\" fill=\"%s\"><title>%.6g</title></path>",
                left, base, report_y(chart, values[i]), width, base, report_colour(series),
                values[i]);
        if (errors && errors[i] > 0 && isfinite(errors[i]))
            fprintf(out, "<path d=\"M%.1f %.1fh8h-4V%.1fh-4h8\" fill=\"none\" stroke=\"#222\"/>",
                    left + width / 2 - 4, report_y(chart, values[i] - errors[i]),
                    report_y(chart, values[i] + errors[i]));
    }
    report_legend(chart, label, report_colour(series));
}
