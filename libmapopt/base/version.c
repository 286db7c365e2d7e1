#include <mapopt/status.h>

const char *mapopt_version(void)
{
    return MO_VERSION;
}
