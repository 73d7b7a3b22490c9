/* usage: test_endurance [brief]
 * Arrays past 2^31 and 2^32 elements, and a million launches. `brief` makes both small. */
#include "lasting.h"
#include "testing.h"

/* Element i holds i % PERIOD. The period is prime, so an index that wraps finds another value. */
enum { PERIOD = 251, PERIOD_SUM = PERIOD * (PERIOD - 1) / 2, PIECE = PERIOD << 16 };

typedef struct Trial {
    uint64_t count;
    kspec_context *context;
    kspec_u8_1d values;
} Trial;

static int open_trial(void **state) {
    Trial *trial = *state;
    assert_ok(kspec_open(&trial->context, NULL));
    return 0;
}

static int close_trial(void **state) {
    Trial *trial = *state;
    kspec_u8_1d_free(&trial->values);
    kspec_close(trial->context);
    return 0;
}

/* The elements from `start` that one transfer takes. */
static kspec_array piece_of(const kspec_array *whole, size_t start) {
    size_t left = whole->shape[0] - start;
    kspec_array piece;
    assert_ok(kspec_array_slice(&piece, whole, &start, &(size_t){left < PIECE ? left : PIECE}));
    return piece;
}

/* Skips the test unless the device also has room for a result of so many bytes an element. */
static Trial *with_values(void **state, uint64_t result_bytes) {
    Trial *trial = *state;
    const kspec_device_info *device = kspec_context_device(trial->context);
    uint64_t largest = trial->count * (result_bytes ? result_bytes : 1);
    if (largest > device->largest_buffer ||
        trial->count * (result_bytes + 1) > device->global_memory / 2) {
        print_error("NOT TESTED: %s has no room for an array of %llu MiB\n", device->name,
                    (unsigned long long)largest >> 20);
        skip();
    }
    print_message("%llu elements on %s\n", (unsigned long long)trial->count, device->name);
    assert_ok(kspec_u8_1d_new(trial->context, &trial->values, NULL, trial->count));
    uint8_t *bytes = allocate(PIECE);
    for (size_t i = 0; i < PIECE; i++) bytes[i] = (uint8_t)(i % PERIOD);
    for (size_t start = 0; start < trial->count; start += PIECE) {
        kspec_array piece = piece_of(&trial->values.array, start);
        assert_ok(kspec_array_write(&piece, bytes));
    }
    free(bytes);
    return trial;
}

static void a_map(void **state) {
    Trial *trial = with_values(state, 1);
    kspec_u8_1d mixed;
    assert_ok(kspec_u8_1d_new(trial->context, &mixed, NULL, trial->count));
    assert_ok(lasting_mirror(NULL, trial->values, mixed));
    uint8_t *expected = allocate(PIECE), *found = allocate(PIECE);
    for (size_t i = 0; i < PIECE; i++)
        expected[i] = (uint8_t)(i % PERIOD + 3 * ((trial->count - 1 - i) % PERIOD));
    for (size_t start = 0; start < trial->count; start += PIECE) {
        kspec_array piece = piece_of(&mixed.array, start);
        assert_ok(kspec_array_read(&piece, found));
        if (memcmp(found, expected, piece.shape[0]) != 0) fail_msg("wrong after %zu", start);
    }
    free(expected);
    free(found);
    kspec_u8_1d_free(&mixed);
}

static void a_histogram(void **state) {
    Trial *trial = with_values(state, 0);
    kspec_u64_1d counts;
    uint64_t found[256];
    assert_ok(kspec_u64_1d_new(trial->context, &counts, NULL, 256));
    assert_ok(lasting_count(NULL, trial->values, counts));
    assert_ok(kspec_u64_1d_read(counts, found));
    for (uint64_t bin = 0; bin < 256; bin++)
        assert_int_equal(found[bin],
                         bin < PERIOD ? trial->count / PERIOD + (bin < trial->count % PERIOD) : 0);
    kspec_u64_1d_free(&counts);
}

static uint64_t sum_of_first(uint64_t count) {
    uint64_t rest = count % PERIOD;
    return count / PERIOD * PERIOD_SUM + (rest * rest - rest) / 2;
}

static void a_sum(void **state) {
    Trial *trial = with_values(state, 0);
    kspec_u64_0d total;
    uint64_t found = 0;
    assert_ok(kspec_u64_0d_new(trial->context, &total, &found));
    assert_ok(lasting_add_up(NULL, trial->values, total));
    assert_ok(kspec_u64_0d_read(total, &found));
    assert_int_equal(found, sum_of_first(trial->count));
    kspec_u64_0d_free(&total);
}

static void a_scan(void **state) {
    Trial *trial = with_values(state, sizeof(uint32_t));
    kspec_u32_1d sums;
    assert_ok(kspec_u32_1d_new(trial->context, &sums, NULL, trial->count));
    assert_ok(lasting_running(NULL, trial->values, sums));
    uint32_t *found = allocate(PIECE * sizeof *found), within[PERIOD];
    for (uint64_t i = 0; i < PERIOD; i++) within[i] = (uint32_t)sum_of_first(i + 1);
    for (size_t start = 0; start < trial->count; start += PIECE) {
        kspec_array piece = piece_of(&sums.array, start);
        assert_ok(kspec_array_read(&piece, found));
        for (size_t row = 0; row < piece.shape[0]; row += PERIOD) {
            uint32_t before = (uint32_t)sum_of_first(start + row), difference = 0;
            size_t length = piece.shape[0] - row < PERIOD ? piece.shape[0] - row : PERIOD;
            for (size_t i = 0; i < length; i++) difference |= found[row + i] ^ (before + within[i]);
            if (difference) fail_msg("wrong after %zu", start + row);
        }
    }
    free(found);
    kspec_u32_1d_free(&sums);
}

static long resident_kibibytes(void) {
    static const char field[] = "VmRSS:";
    char text[4096] = "";
    FILE *file = fopen("/proc/self/status", "r");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_contains(text, field);
    return strtol(strstr(text, field) + strlen(field), NULL, 10);
}

/* Every fourth launch takes scratch memory and gives an event. */
static void launches_leave_memory_flat(void **state) {
    enum { ELEMENTS = 64, BATCH = 1000, SLACK_KIBIBYTES = 2048 };
    Trial *trial = *state;
    kspec_u64_0d total;
    uint64_t found = 0, expected = 0, steps = 0;
    assert_ok(kspec_u8_1d_new(trial->context, &trial->values, (uint8_t[ELEMENTS]){0}, ELEMENTS));
    assert_ok(kspec_u64_0d_new(trial->context, &total, &found));
    long settled = 0;
    size_t scratch = 0;
    for (uint64_t launch = 1; launch <= trial->count; launch++) {
        if (launch % 4) {
            assert_ok(lasting_advance(NULL, trial->values));
            steps++;
            continue;
        }
        cl_event done = NULL;
        assert_ok(lasting_add_up(KSPEC_LAUNCH(.done = &done), trial->values, total));
        expected += ELEMENTS * (steps % 256);
        if (launch % BATCH == 0) assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
        clReleaseEvent(done);
        if (launch != trial->count / 10) continue;
        settled = resident_kibibytes();
        scratch = kspec_scratch_bytes(trial->context);
    }
    assert_ok(kspec_u64_0d_read(total, &found));
    assert_int_equal(found, expected);
    print_message("resident memory: %ld KiB after a tenth of %llu launches, %ld KiB after all\n",
                  settled, (unsigned long long)trial->count, resident_kibibytes());
    assert_in_range(resident_kibibytes(), 1, settled + SLACK_KIBIBYTES);
    assert_int_equal(kspec_scratch_bytes(trial->context), scratch);
    kspec_u64_0d_free(&total);
}

#define TRIAL(test, trial)                                                                         \
    { #test ", " #trial, test, open_trial, close_trial, &(trial) }

int main(int count, char **words) {
    bool brief = count > 1 && strcmp(words[1], "brief") == 0;
    Trial launches = {.count = brief ? 40000 : 1000000},
          large = {.count = ((uint64_t)1 << (brief ? 24 : 31)) + 1000003},
          larger = {.count = ((uint64_t)1 << (brief ? 25 : 32)) + 1000003};
    const struct CMUnitTest tests[] = {
        TRIAL(launches_leave_memory_flat, launches),
        TRIAL(a_map, large),
        TRIAL(a_histogram, large),
        TRIAL(a_sum, large),
        TRIAL(a_scan, large),
        TRIAL(a_map, larger),
        TRIAL(a_histogram, larger),
        TRIAL(a_sum, larger),
        TRIAL(a_scan, larger),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
