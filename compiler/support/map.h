/* A hash table from strings to pointers. A missing key reads as NULL. */
#ifndef KSPEC_SUPPORT_MAP_H
#define KSPEC_SUPPORT_MAP_H

#include "support/arena.h"

typedef struct MapEntry {
    const char *key;
    void *value;
} MapEntry;

typedef struct Map {
    MapEntry *entries;
    size_t count, capacity;
} Map;

void *map_get(const Map *map, const char *key);
/* Keeps `key` itself, not a copy. */
void map_put(Arena *arena, Map *map, const char *key, void *value);
/* Uses the map as a set: true if `key` was not yet in it. */
bool map_claim(Arena *arena, Map *map, const char *key);
/* A number that is kept under `key`, and starts at 0. */
int *map_counter(Arena *arena, Map *map, const char *key);

#endif
