#include "base/dtype.h"

#include "unit.h"

static uint16_t bits_of(enum dtype type, double real) {
    uint16_t bits = 0;
    element_store(type, &bits, 0, real);
    return bits;
}

static double value_of(enum dtype type, unsigned bits) {
    return element_load(type, &(uint16_t){(uint16_t)bits}, 0);
}

TEST(half_has_the_bits_of_ieee_754) {
    assert_int_equal(bits_of(TYPE_HALF, 1), 0x3c00);
    assert_int_equal(bits_of(TYPE_HALF, -2), 0xc000);
    assert_int_equal(bits_of(TYPE_HALF, 1.0 / 3), 0x3555);
    assert_int_equal(bits_of(TYPE_HALF, 0x1p-24), 0x0001);
    assert_int_equal(bits_of(TYPE_HALF, 65519), 0x7bff);
    assert_int_equal(bits_of(TYPE_HALF, 65520), 0x7c00);
    assert_int_equal(bits_of(TYPE_HALF, -1e300), 0xfc00);
    assert_true(isnan(value_of(TYPE_HALF, bits_of(TYPE_HALF, NAN))));
}

TEST(bfloat16_is_the_upper_half_of_a_float) {
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        float real;
        memcpy(&real, &(uint32_t){bits << 16}, sizeof real);
        double loaded = value_of(TYPE_BFLOAT16, bits);
        assert_true(isnan(real) ? isnan(loaded) : loaded == real);
    }
}

TEST(every_16_bit_real_rounds_to_the_nearest_and_ties_to_even) {
    for (enum dtype type = TYPE_HALF; type <= TYPE_BFLOAT16; type++)
        for (unsigned bits = 0; isfinite(value_of(type, bits + 1)); bits++) {
            double value = value_of(type, bits), middle = (value + value_of(type, bits + 1)) / 2;
            assert_int_equal(bits_of(type, value), bits);
            assert_int_equal(bits_of(type, -value), bits | 0x8000);
            assert_int_equal(bits_of(type, nextafter(middle, 0)), bits);
            assert_int_equal(bits_of(type, middle), bits + bits % 2);
            assert_int_equal(bits_of(type, nextafter(middle, INFINITY)), bits + 1);
        }
}

TEST(integers_hold_their_range_and_no_more) {
    static const struct {
        enum dtype type;
        int64_t least, most;
    } ranges[] = {
        {TYPE_INT8, INT8_MIN, INT8_MAX},    {TYPE_UINT8, 0, UINT8_MAX},
        {TYPE_INT16, INT16_MIN, INT16_MAX}, {TYPE_UINT16, 0, UINT16_MAX},
        {TYPE_INT32, INT32_MIN, INT32_MAX}, {TYPE_UINT32, 0, UINT32_MAX},
        {TYPE_INT64, INT64_MIN, INT64_MAX}, {TYPE_UINT64, 0, INT64_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        enum dtype type = ranges[i].type;
        int64_t least = ranges[i].least, most = ranges[i].most, elements[3] = {0};
        assert_true(element_holds(type, least) && element_holds(type, most));
        assert_true(least == INT64_MIN || !element_holds(type, least - 1));
        assert_true(most == INT64_MAX || !element_holds(type, most + 1));
        element_store_integer(type, elements, 1, most);
        element_store_integer(type, elements, 0, least);
        assert_int_equal(element_load_integer(type, elements, 0), least);
        assert_int_equal(element_load_integer(type, elements, 1), most);
        assert_int_equal(element_load_integer(type, elements, 2), 0);
        assert_true(element_load(type, elements, 0) == (double)least);
    }
}

TEST(types_have_their_c_names) {
    enum dtype type;
    assert_true(dtype_named("unsigned", &type) && type == TYPE_UINT32);
    assert_true(dtype_named("long", &type) && type == TYPE_INT64);
    assert_true(dtype_named("uchar", &type) && type == TYPE_UINT8);
    assert_false(dtype_named("float4", &type));
    assert_false(dtype_named(NULL, &type));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_has_the_bits_of_ieee_754),
        cmocka_unit_test(bfloat16_is_the_upper_half_of_a_float),
        cmocka_unit_test(every_16_bit_real_rounds_to_the_nearest_and_ties_to_even),
        cmocka_unit_test(integers_hold_their_range_and_no_more),
        cmocka_unit_test(types_have_their_c_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
