#include "memory_file.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int memory_file_create(const char *text, char path[MEMORY_FILE_PATH_SIZE])
{
    int file = memfd_create("mapopt", 0);
    if (file < 0)
        return -1;
    snprintf(path, MEMORY_FILE_PATH_SIZE, "/dev/fd/%d", file);
    if (dprintf(file, "%s", text) >= 0 && access(path, R_OK) == 0)
        return file;
    close(file);
    return -1;
}
