/* A file for a launcher to read, which needs no folder and no clearing up. */
#ifndef COMMON_MEMORY_FILE_H
#define COMMON_MEMORY_FILE_H

enum { MEMORY_FILE_PATH_SIZE = 32 };

/* Returns its descriptor, which survives exec, or -1. Any process that holds the
 * descriptor can open `path`. */
int memory_file_create(const char *text, char path[MEMORY_FILE_PATH_SIZE]);

#endif
