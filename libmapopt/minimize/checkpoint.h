/* The state of a refinement in a file; doc/continuous.md gives the format.
 *
 * It holds each stage's progress and shortlist. Regions are not stored: they follow
 * from the shortlist of the stage before. */
#ifndef MO_MINIMIZE_CHECKPOINT_H
#define MO_MINIMIZE_CHECKPOINT_H

#include "minimize/stage.h"

/* Both are collective; rank 0 alone touches the file. Loading leaves `stages` empty
 * if there is no file. */
mapopt_status mo_checkpoint_load(mo_run *run, const mo_grid *grid, mo_stages *stages,
                                 mapopt_error *error);
mapopt_status mo_checkpoint_save(mo_run *run, const mo_grid *grid, const mo_stages *stages,
                                 mapopt_error *error);

#endif
