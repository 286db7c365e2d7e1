#include "report/axis.h"

#include <math.h>
#include <string.h>

bool report_axis_shows(const report_axis *axis, double value)
{
    return fabs(value) < 1e300 && (!axis->log || value > 0);
}

void report_axis_fit(report_axis *axis, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!report_axis_shows(axis, values[i]))
            continue;
        axis->low = axis->fitted ? fmin(axis->low, values[i]) : values[i];
        axis->high = axis->fitted ? fmax(axis->high, values[i]) : values[i];
        axis->fitted = true;
    }
}

void report_axis_settle(report_axis *axis, double room)
{
    if (axis->names) {
        bool reversed = axis->low > axis->high;
        axis->low = reversed ? fmax(1, axis->name_count) : 0;
        axis->high = reversed ? 0 : fmax(1, axis->name_count);
        return;
    }
    if (!report_axis_shows(axis, axis->high))
        axis->high = 1;
    if (!report_axis_shows(axis, axis->low))
        axis->low = axis->log ? axis->high / 10 : 0;
    bool empty = fabs(axis->high - axis->low) <= 1e-14 * fabs(axis->high);
    if (!axis->fitted && !empty)
        return;
    if (axis->log) {
        double factor = empty ? 2 : exp(room * (log(axis->high) - log(axis->low)));
        axis->low /= factor;
        axis->high *= factor;
        return;
    }
    double margin = room * (axis->high - axis->low);
    if (empty)
        margin = axis->high == 0 ? 1 : 0.05 * fabs(axis->high);
    axis->low -= axis->low == 0 ? 0 : margin;
    axis->high += margin;
}

double report_axis_share(const report_axis *axis, double value)
{
    if (axis->log)
        return (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low));
    return (value - axis->low) / (axis->high - axis->low);
}

/* With just the digits that tell ticks `step` apart. */
static report_tick number_tick(double value, double step, double largest)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    report_tick tick = {.value = value};
    int thousands =
        largest >= 1e5 && largest < 1e15 ? (int)(log10(fmax(step, largest / 5)) / 3 + 1e-9) : 0;
    thousands = value == 0 ? 0 : thousands;
    double digits = fmin(15, fmax(6, ceil(log10(largest / step)) + 1));
    snprintf(tick.label, sizeof tick.label, "%.*g%s", (int)digits, value / pow(1000, thousands),
             suffixes[thousands > 4 ? 4 : thousands]);
    return tick;
}

static int name_ticks(const report_axis *axis, int wanted, report_tick *ticks)
{
    int count = 0;
    for (int i = 0; i < axis->name_count; i += (axis->name_count + wanted - 1) / wanted) {
        report_tick *tick = &ticks[count++];
        size_t length = strnlen(axis->names[i], sizeof tick->label - 1);
        while (length > 0 && (axis->names[i][length] & 0xc0) == 0x80)
            length--; /* not inside a UTF-8 character */
        *tick = (report_tick){.value = i + 0.5};
        memcpy(tick->label, axis->names[i], length);
    }
    return count;
}

static int decade_ticks(double low, double high, int wanted, report_tick *ticks)
{
    int first = (int)ceil(log10(low));
    int last = (int)floor(log10(high));
    int count = 0;
    for (int power = first; power <= last; power += (last - first) / wanted + 1)
        ticks[count++] = number_tick(pow(10, power), pow(10, power), pow(10, power));
    return count;
}

static int even_ticks(double low, double high, bool whole, int wanted, report_tick *ticks)
{
    double rough = (high - low) / wanted;
    double unit = pow(10, floor(log10(rough)));
    double step = unit * (rough > 5 * unit ? 10 : rough > 2 * unit ? 5 : rough > unit ? 2 : 1);
    step = whole ? fmax(1, step) : step;
    double first = ceil(low / step - 1e-9);
    int count = 0;
    for (; count < REPORT_MAX_TICKS && first + count <= high / step + 1e-9; count++)
        ticks[count] = number_tick((first + count) * step, step, fmax(fabs(low), fabs(high)));
    return count;
}

int report_axis_ticks(const report_axis *axis, int wanted, report_tick ticks[REPORT_MAX_TICKS])
{
    wanted = wanted < 2 ? 2 : wanted >= REPORT_MAX_TICKS ? REPORT_MAX_TICKS - 1 : wanted;
    double low = fmin(axis->low, axis->high);
    double high = fmax(axis->low, axis->high);
    if (axis->names)
        return name_ticks(axis, wanted, ticks);
    if (axis->log && high >= 30 * low)
        return decade_ticks(low, high, wanted, ticks);
    return even_ticks(low, high, axis->whole, wanted, ticks);
}
