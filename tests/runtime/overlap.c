/* The overlap tests, against marking every byte. */
#include "testing.h"
#include "view.h"

enum { ROOM = 1024, ROUNDS = 40000 };

static kspec_array random_view(uint64_t *random) {
    kspec_type type = {KSPEC_U8, (unsigned char)(1 + next_random(random) % 3),
                       (unsigned char)(next_random(random) % 5), 0};
    size_t shape[4], strides[4];
    for (int axis = 0; axis < type.rank; axis++) {
        shape[axis] = next_random(random) % 16 ? 1 + next_random(random) % 4 : 0;
        strides[axis] = axis + 1 == type.rank ? type.lanes : next_random(random) % 48;
    }
    kspec_array view = {.origin = next_random(random) % 32, .offset = next_random(random) % 32};
    assert_ok(kspec_view_set(&view, type, shape, strides));
    return view;
}

/* Returns whether it came to a byte twice. */
static bool mark(const kspec_array *view, bool *marks) {
    size_t count = view->type.lanes;
    for (int axis = 0; axis < view->type.rank; axis++) count *= view->shape[axis];
    bool repeats = false;
    for (size_t i = 0; i < count; i++) {
        size_t byte = view->origin + view->offset + i % view->type.lanes;
        for (size_t axis = 0, rest = i / view->type.lanes; axis < view->type.rank;
             rest /= view->shape[axis++])
            byte += rest % view->shape[axis] * view->strides[axis];
        repeats = repeats || marks[byte];
        marks[byte] = true;
    }
    return repeats;
}

static void random_views_agree_with_brute_force(void **state) {
    (void)state;
    uint64_t random = 1;
    int overlaps = 0;
    for (int round = 0; round < ROUNDS; round++) {
        kspec_array left = random_view(&random), right = random_view(&random);
        bool left_marks[ROOM] = {0}, right_marks[ROOM] = {0}, shared = false;
        assert_int_equal(kspec_view_overlaps_itself(&left), mark(&left, left_marks));
        assert_int_equal(kspec_view_overlaps_itself(&right), mark(&right, right_marks));
        for (int i = 0; i < ROOM; i++) shared = shared || (left_marks[i] && right_marks[i]);
        assert_int_equal(kspec_views_overlap(&left, &right), shared);
        if (kspec_same_view(&left, &right)) assert_memory_equal(left_marks, right_marks, ROOM);
        overlaps += shared;
    }
    assert_in_range(overlaps, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

static void huge_halves_are_apart_until_they_touch(void **state) {
    (void)state;
    const size_t half = 1 << 16, shape[] = {1 << 18, 1 << 18, half},
                 strides[] = {(size_t)1 << 35, 2 * half, 1};
    kspec_array left = {0};
    assert_ok(kspec_view_set(&left, (kspec_type){KSPEC_U8, 1, 3, 0}, shape, strides));
    kspec_array right = left;
    right.offset = half;
    assert_false(kspec_view_overlaps_itself(&left));
    assert_false(kspec_views_overlap(&left, &right));
    right.offset = half + 1;
    assert_true(kspec_views_overlap(&left, &right));
    right.root = (cl_mem)&right;
    assert_false(kspec_views_overlap(&left, &right));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_views_agree_with_brute_force),
        cmocka_unit_test(huge_halves_are_apart_until_they_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
