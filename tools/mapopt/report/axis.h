/* Scales and ticks, for the files that draw charts. */
#ifndef REPORT_AXIS_H
#define REPORT_AXIS_H

#include "report/chart.h"

enum { REPORT_MAX_TICKS = 64 };

typedef struct report_tick {
    double value;
    char label[32];
} report_tick;

bool report_axis_shows(const report_axis *axis, double value);
/* Gives the axis a range that is not empty, with `room` as a share of it to spare. */
void report_axis_settle(report_axis *axis, double room);
/* 0 at `low` and 1 at `high`. */
double report_axis_share(const report_axis *axis, double value);
/* Returns their number, which is about `wanted` or less. */
int report_axis_ticks(const report_axis *axis, int wanted, report_tick ticks[REPORT_MAX_TICKS]);

/* heat_map.c. The key to a heat map's colours, right of the chart. */
void report_heat_key(const report_chart *chart);

#endif
