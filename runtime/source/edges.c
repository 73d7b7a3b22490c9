#include "edges.h"

#include "array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHED_TABLES = 16, CACHED_BYTES = 1 << 23 };

typedef struct Request {
    int64_t scalar, bins, closed;
    double low, high;
} Request;

typedef struct Edges {
    Request request;
    cl_mem memory;
    size_t bytes;
    bool exact;
    struct Edges *next;
} Edges;

static Request request_of(const Script *script, const Step *step) {
    return (Request){step_integer(script, step, 0), step_integer(script, step, 1),
                     step_integer(script, step, 4), kspec_number_real(step_value(script, step, 2)),
                     kspec_number_real(step_value(script, step, 3))};
}

static double edge(const Request *request, int64_t index) {
    double value = index == request->bins
                       ? request->high
                       : request->low + (double)index * ((request->high - request->low) /
                                                         (double)request->bins);
    return request->scalar == KSPEC_F32 ? (float)value : value;
}

kspec_status kspec_edges_check(const Script *script, const Step *step) {
    Request request = request_of(script, step);
    for (int64_t k = 0; k < request.bins; k++) {
        double start = edge(&request, k), end = edge(&request, k + 1);
        if (isfinite(start) && isfinite(end) && start < end) continue;
        return FAIL(KSPEC_BAD_ARGUMENT,
                    "%lld bins over the range %.9g..%.9g have edges that are %s",
                    (long long)request.bins, request.low, request.high,
                    isfinite(start) && isfinite(end) ? "not strictly increasing" : "not finite");
    }
    return KSPEC_OK;
}

/* A table being filled, with the kernel's guess repeated in the kernel's own arithmetic. */
typedef struct Table {
    char *bytes;
    bool is_f64;
    double origin, scale;
    double doubt; /* the furthest that a guess strays into a wrong bin, or -1 if none does */
} Table;

static double rounded(const Table *table, double value) {
    return table->is_f64 ? value : (float)value;
}

static void put_real(const Table *table, size_t at, double value) {
    float single = (float)value;
    memcpy(table->bytes + at, table->is_f64 ? (const void *)&value : &single,
           table->is_f64 ? sizeof value : sizeof single);
}

static double guess(const Table *table, double sample) {
    return rounded(table, rounded(table, sample - table->origin) * table->scale);
}

/* Guesses grow with the sample, so the two samples at each edge bound all errors. */
static void test_edge(Table *table, int64_t bin, double below, double start) {
    double late = (double)bin - guess(table, start), early = guess(table, below) - (double)bin;
    if (isnan(late) || isnan(early)) table->doubt = 1;
    if (late > 0) table->doubt = fmax(table->doubt, late);
    if (early >= 0) table->doubt = fmax(table->doubt, early);
}

static double real_before(const Table *table, double value) {
    return table->is_f64 ? nextafter(value, -INFINITY) : nextafterf((float)value, -INFINITY);
}

static int64_t fill_floats(Table *table, const Request *request) {
    double end = edge(request, request->bins);
    table->origin = edge(request, 0);
    put_real(table, KSPEC_EDGES_FIRST, table->origin);
    put_real(table, KSPEC_EDGES_LAST, request->closed ? end : real_before(table, end));
    for (int64_t bin = 0; bin < request->bins; bin++) {
        double start = edge(request, bin);
        put_real(table, KSPEC_EDGES_STARTS + (size_t)bin * (table->is_f64 ? 8 : 4), start);
        if (bin) test_edge(table, bin, real_before(table, start), start);
    }
    return request->bins - 1;
}

static double key_value(const Request *request, int64_t key) {
    return request->scalar == KSPEC_U64 ? (double)((uint64_t)key ^ (uint64_t)1 << 63) : (double)key;
}

/* The least key from `low` to `high` that is at least `bound` as an f64; `high` is one. */
static int64_t least_key(const Request *request, int64_t low, int64_t high, double bound) {
    if (request->scalar != KSPEC_U64 && fabs(bound) < 0x1p53)
        return (int64_t)ceil(bound) > low ? (int64_t)ceil(bound) : low;
    while (low < high) {
        int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        if (key_value(request, middle) >= bound) high = middle;
        else low = middle + 1;
    }
    return low;
}

static void put_key(const Table *table, size_t at, int64_t key) {
    memcpy(table->bytes + at, &key, sizeof key);
}

static int64_t fill_integers(Table *table, const Request *request) {
    int bits = 8 * (int)kspec_scalar_size((kspec_type){.scalar = (unsigned char)request->scalar});
    bool natural = request->scalar < KSPEC_U64;
    int64_t most = INT64_MAX >> (64 - bits - natural), least = natural ? 0 : -most - 1;
    double end = request->closed ? nextafter(request->high, INFINITY) : request->high;
    put_key(table, KSPEC_EDGES_FIRST, 1); /* no sample is in range until these are set again */
    put_key(table, KSPEC_EDGES_LAST, 0);
    if (key_value(request, most) < request->low || key_value(request, least) >= end) return 0;
    int64_t first = least_key(request, least, most, request->low);
    int64_t last = key_value(request, most) < end ? most : least_key(request, least, most, end) - 1;
    put_key(table, KSPEC_EDGES_FIRST, first);
    put_key(table, KSPEC_EDGES_LAST, last);
    table->origin = rounded(table, request->low - key_value(request, first));
    int64_t bin = 0;
    for (; bin < request->bins && edge(request, bin) <= key_value(request, last); bin++) {
        int64_t start = least_key(request, first, last, edge(request, bin));
        uint64_t distance = (uint64_t)start - (uint64_t)first;
        put_key(table, KSPEC_EDGES_STARTS + (size_t)bin * 8, start);
        if (bin)
            test_edge(table, bin, distance ? (float)(distance - 1) : -INFINITY, (float)distance);
    }
    return bin ? bin - 1 : 0;
}

static kspec_status upload_table(kspec_context *context, Edges *edges) {
    const Request *request = &edges->request;
    edges->bytes =
        KSPEC_EDGES_STARTS + (size_t)request->bins * (request->scalar == KSPEC_F32 ? 4 : 8);
    Table table = {
        .bytes = calloc(edges->bytes, 1), .is_f64 = request->scalar == KSPEC_F64, .doubt = -1};
    if (!table.bytes) return NO_MEMORY();
    table.scale = rounded(&table, (double)request->bins / (request->high - request->low));
    uint32_t top = (uint32_t)(request->scalar >= KSPEC_F32 ? fill_floats(&table, request)
                                                           : fill_integers(&table, request));
    /* With very many bins f32 has no fraction left, and with tiny numbers a device may flush. */
    bool fragile = request->bins > 1 << 22 || !(table.scale > 0x1p-100 && table.scale < 0x1p100);
    edges->exact = !fragile && table.doubt < 0;
    put_real(&table, KSPEC_EDGES_ORIGIN, table.origin);
    put_real(&table, KSPEC_EDGES_SCALE, table.scale);
    put_real(&table, KSPEC_EDGES_MARGIN, fragile ? 1 : table.doubt < 0 ? 0 : table.doubt + 0x1p-20);
    memcpy(table.bytes + KSPEC_EDGES_TOP, &top, sizeof top);
    kspec_status status = kspec_buffer_new(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                           edges->bytes, table.bytes, &edges->memory);
    free(table.bytes);
    return status;
}

static bool same_request(const Request *left, const Request *right) {
    return left->scalar == right->scalar && left->bins == right->bins &&
           left->closed == right->closed && left->low == right->low && left->high == right->high;
}

kspec_status kspec_edges_get(kspec_context *context, const Script *script, Step *step) {
    Request request = request_of(script, step);
    Edges **link = &context->edges;
    while (*link && !same_request(&(*link)->request, &request)) link = &(*link)->next;
    Edges *edges = *link;
    if (edges) {
        *link = edges->next;
    } else {
        TRY(kspec_edges_check(script, step));
        edges = calloc(1, sizeof *edges);
        if (!edges) return NO_MEMORY();
        edges->request = request;
        kspec_status status = upload_table(context, edges);
        if (status) free(edges);
        TRY(status);
    }
    edges->next = context->edges;
    context->edges = edges;
    step->memory = edges->memory;
    script->slots[step->result] = kspec_integer(edges->exact);
    return KSPEC_OK;
}

static void drop_from(Edges **link) {
    while (*link) {
        Edges *edges = *link;
        *link = edges->next;
        clReleaseMemObject(edges->memory);
        free(edges);
    }
}

void kspec_edges_trim(kspec_context *context) {
    Edges **link = &context->edges;
    for (size_t count = 0, bytes = 0; *link && count < CACHED_TABLES && bytes < CACHED_BYTES;
         count++, link = &(*link)->next)
        bytes += (*link)->bytes;
    drop_from(link);
}

void kspec_edges_free(kspec_context *context) { drop_from(&context->edges); }
