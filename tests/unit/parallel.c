/* Loops over the cores: each item exactly once, and no thread at work between loops. */
#include "host/thread_pool.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "unit.h"

enum { MEBIBYTE = 1 << 20 };

static void add_one(void *context, size_t part, size_t start, size_t end) {
    unsigned char *visits = context;
    for (size_t i = start; i < end && part < PARALLEL_PARTS; i++)
        visits[i]++;
}

static void expect_once_each(unsigned char *visits, size_t count) {
    size_t right = 0;
    while (visits[right] == 1)
        right++;
    assert_int_equal(right, count);
    memset(visits, 0, count);
}

TEST(a_gang_visits_each_item_once) {
    unsigned char visits[200] = {0};
    struct thread_pool *pool = thread_pool_new();
    for (size_t loop = 0; loop < 300; loop++) {
        size_t count = loop * 7 % (sizeof visits - 1);
        thread_pool_for(pool, count, MEBIBYTE, add_one, visits);
        expect_once_each(visits, count);
    }
    thread_pool_free(pool);
}

TEST(so_does_a_loop_with_threads_of_its_own) {
    size_t count = 3 * (size_t)MEBIBYTE + 5;
    unsigned char *visits = memory_new(count + 1, 1);
    parallel_for(count, add_one, visits);
    expect_once_each(visits, count);
    free(visits);
}

TEST(an_idle_gang_uses_no_processor) {
    unsigned char visits[65] = {0};
    struct thread_pool *pool = thread_pool_new();
    thread_pool_for(pool, sizeof visits - 1, MEBIBYTE, add_one, visits);
    clock_t before = clock();
    usleep(100000);
    expect_between((double)(clock() - before) / CLOCKS_PER_SEC, 0, 0.01);
    thread_pool_free(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gang_visits_each_item_once),
        cmocka_unit_test(so_does_a_loop_with_threads_of_its_own),
        cmocka_unit_test(an_idle_gang_uses_no_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
