/* For the call that the build appends to a C source. It declares a variable like each parameter;
 * the comma turns an array into a pointer, as a parameter list does. */
#define KS_TYPE_OF(variable) __typeof__(((void)0, (variable)))
#define KS_VALUE(variable, position) (*(KS_TYPE_OF(variable) *)ks_values[position])

/* The letters of binary_find_signature. GCC and Clang number the classes of types alike. */
#define KS_CLASS(variable) __builtin_classify_type(variable)
#define KS_SIZE_BYTE(variable, index) (unsigned char)(sizeof(KS_TYPE_OF(variable)) >> 8 * index)
#define KS_DESCRIBE(variable)                                                                      \
    __extension__ _Generic((variable), float *: 'F', const float *: 'F', double *: 'D',             \
                           const double *: 'D',                                                    \
                           default: KS_CLASS(variable) == 5   ? 'p'                                \
                                    : KS_CLASS(variable) == 8 ? 'r'                                \
                                    : KS_CLASS(variable) >= 1 && KS_CLASS(variable) <= 4 ? 'i' : 's'), \
        KS_SIZE_BYTE(variable, 0), KS_SIZE_BYTE(variable, 1), KS_SIZE_BYTE(variable, 2),           \
        KS_SIZE_BYTE(variable, 3)
/* A call's result, or a real number in place of void, which has no class. */
#define KS_OR_REAL(call)                                                                           \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(call), void), 0.0, call)
#define KS_IS_INTEGER(call) (KS_CLASS(KS_OR_REAL(call)) >= 1 && KS_CLASS(KS_OR_REAL(call)) <= 4)
#define KS_RESULT(call) (long)__builtin_choose_expr(KS_IS_INTEGER(call), call, ((void)call, 0))
#define KS_MARK 'K', 'S', '_', 'S', 'I', 'G', 'N', 'A', 'T', 'U', 'R', 'E', ':', 0

/* A whole program loses its main, and with it whatever only that needs from other files. */
#define main(...) static __attribute__((unused)) ks_main(__VA_ARGS__)
