#include "support/map.h"

#include <stdint.h>
#include <string.h>

static MapEntry *find_entry(const Map *map, const char *key) {
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
    for (const char *byte = key; *byte; byte++)
        hash = (hash ^ (unsigned char)*byte) * 0x100000001b3U;
    for (size_t slot = (size_t)(hash ^ hash >> 32);; slot++) {
        MapEntry *entry = &map->entries[slot & (map->capacity - 1)];
        if (!entry->key || strcmp(entry->key, key) == 0) return entry;
    }
}

void *map_get(const Map *map, const char *key) {
    return map->capacity ? find_entry(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, const char *key, void *value) {
    if (2 * map->count >= map->capacity) {
        Map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 16;
        map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key) *find_entry(map, old.entries[i].key) = old.entries[i];
    }
    MapEntry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, value};
}

bool map_claim(Arena *arena, Map *map, const char *key) {
    if (map_get(map, key)) return false;
    map_put(arena, map, key, arena);
    return true;
}

int *map_counter(Arena *arena, Map *map, const char *key) {
    if (!map_get(map, key)) map_put(arena, map, key, NEW(arena, int));
    return map_get(map, key);
}
