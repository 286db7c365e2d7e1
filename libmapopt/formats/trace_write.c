/* Writing a trace as CSV. */
#include "base/buffer.h"
#include "parallel/trace.h"

#include <math.h>

static void append_seconds(mo_buffer *out, double seconds)
{
    if (!isnan(seconds))
        mo_buffer_printf(out, "%.6f", seconds);
    mo_buffer_append(out, ",", 1);
}

mapopt_status mapopt_trace_write(const mapopt_trace *trace, const char *path, mapopt_error *error)
{
    mo_buffer out = {0};
    mo_buffer_printf(&out, "task,worker,generation,chain,queued,started,finished,cpu_seconds,"
                           "outcome,host,cpus\n");
    for (size_t i = 0; i < trace->count; i++) {
        const mo_trace_row *row = &trace->rows[i];
        if (mo_trace_is_request(row))
            mo_buffer_printf(&out, ",%d,,,", row->worker);
        else
            mo_buffer_printf(&out, "%d,%d,%d,%d,", row->task, row->worker, row->generation,
                             row->chain);
        append_seconds(&out, row->queued);
        append_seconds(&out, row->started);
        append_seconds(&out, row->finished);
        append_seconds(&out, row->cpu_seconds);
        mo_buffer_printf(&out, "%s,%d,", mo_outcome_name(row->outcome), row->host);
        if (row->cpus > 0)
            mo_buffer_printf(&out, "%d", row->cpus);
        mo_buffer_append(&out, "\n", 1);
    }
    return mo_buffer_save(&out, path, error);
}
