/* Finds the rings through which a pipeline's stages reach their arrays. */
#ifndef KSPEC_SCHEDULE_RINGS_H
#define KSPEC_SCHEDULE_RINGS_H

#include "analyse/motion.h"
#include "schedule/pipeline.h"

/* How an access moves with a point that goes down the rows, and along the columns. */
typedef struct Course {
    Motion rows, columns;
} Course;

/* False if no ring can serve the access. */
bool find_course(Arena *arena, const Facts *facts, const Access *access, Course *course);
/* The place of the ring that serves a stage's access, which has that course. */
int ring_for(const Pipeline *pipeline, int stage, const Access *access, const Course *course);
/* False unless each array that the stage stores is in a ring, and each of the earlier stages' that
 * it reads comes from one. */
bool add_rings(Arena *arena, Pipeline *pipeline, int stage);
/* Whether the array has the grid's rows and columns. */
bool spans_grid(Arena *arena, const Array *array, const Pass *pass);

#endif
