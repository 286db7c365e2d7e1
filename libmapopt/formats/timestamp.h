/* Dates and times as logs write them. */
#ifndef MO_FORMATS_TIMESTAMP_H
#define MO_FORMATS_TIMESTAMP_H

#include "base/span.h"

/* ISO 8601, as 2024-05-17T09:30:00.25+03:00, to seconds since 1970. A blank may
 * stand for the T and slashes for the hyphens. Without a zone, it is UTC. */
bool mo_parse_timestamp(mo_span text, double *seconds);

#endif
