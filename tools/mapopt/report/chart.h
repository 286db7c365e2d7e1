/* SVG charts on a report page.
 *
 * Fill in a report_chart, call report_chart_begin, draw, and call
 * report_chart_end. To draw marks of your own, write SVG to page->out at the
 * pixels that report_x and report_y give. Marks are clipped to the axes. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include "report/page.h"

enum { REPORT_MAX_LEGEND = 16, REPORT_HEAT_CELLS = 160 };

typedef struct report_axis {
    const char *label;
    double low; /* at the left, or the bottom; may be above `high` */
    double high;
    bool log;
    bool whole; /* ticks at whole numbers only */
    /* If set, the axis has a band for each name, the i-th from i to i + 1. */
    const char *const *names;
    int name_count;
    bool fitted; /* set by report_axis_fit */
} report_axis;

typedef struct report_chart {
    const char *title;
    report_axis x;
    report_axis y;
    int width; /* of the area inside the axes; 0 for 760 by 280 */
    int height;

    /* Set by report_chart_begin. */
    report_page *page;
    int left; /* the margin for the y axis */
    int legend_count;
    struct {
        char label[80];
        const char *colour;
    } legend[REPORT_MAX_LEGEND];
    bool has_heat;
    report_axis heat; /* the range of a heat map's colours */
} report_chart;

/* Widens the axis to hold `values`, but for those that it cannot show. The first
 * call replaces `low` and `high`; report_chart_begin then adds some room. */
void report_axis_fit(report_axis *axis, const double *values, size_t count);

void report_chart_begin(report_page *page, report_chart *chart);
void report_chart_end(report_chart *chart);

double report_x(const report_chart *chart, double value);
double report_y(const report_chart *chart, double value);

/* Colours that differ for colour-blind readers too; they repeat after eight. */
const char *report_colour(int index);
/* Copies `label`. Does nothing if it is NULL. */
void report_legend(report_chart *chart, const char *label, const char *colour);

typedef enum report_line_style { REPORT_LINE, REPORT_STEPS, REPORT_DASHED } report_line_style;

/* A value that the axes cannot show leaves a gap. `label` may be NULL. */
void report_line(report_chart *chart, const char *label, const char *colour,
                 report_line_style style, const double *x, const double *y, size_t count);

/* Series `series` of `series_count`: a bar in each band of the x axis, which has
 * names. `errors`, unless NULL, holds the half-widths of error bars. */
void report_bars(report_chart *chart, const char *label, int series, int series_count,
                 const double *values, const double *errors);

/* Fills the area with a matrix, stored by rows. Row 0 lies at y.low and column 0
 * at x.low. Above REPORT_HEAT_CELLS a side, a cell shows the highest value of a
 * block. `scale` gives the colours' label and `log`, and their range if low and
 * high differ. Values that it cannot show stay white. */
void report_heat_map(report_chart *chart, report_axis scale, const double *values, int rows,
                     int columns);

#endif
