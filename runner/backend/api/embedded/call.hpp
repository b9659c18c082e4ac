// Calls a function with the values that an array points to.
template <unsigned long... ks_all> struct ks_indices {};
template <unsigned long ks_count, unsigned long... ks_all>
struct ks_indices_below : ks_indices_below<ks_count - 1, ks_count - 1, ks_all...> {};
template <unsigned long... ks_all> struct ks_indices_below<0, ks_all...> : ks_indices<ks_all...> {};

// A reference to const or to a pointer is given a value. Any other is given a buffer, and refers to
// its first element.
template <class ks_type> struct ks_kind_of<const ks_type &> : ks_kind_of<ks_type> {};
template <class ks_type> struct ks_kind_of<ks_type *&> : ks_kind_of<ks_type *> {};
template <class ks_type> struct ks_kind_of<ks_type &> {
    static constexpr char ks_kind =
        ks_kind_of<ks_type>::ks_kind == 's' ? 's' : char(ks_kind_of<ks_type *>::ks_kind);
};

template <class ks_type> struct ks_stored {
    static ks_type &ks_at(void *ks_value) {
        return *static_cast<ks_type *>(ks_value);
    }
};
template <class ks_type> struct ks_stored<const ks_type &> : ks_stored<ks_type> {};
template <class ks_type> struct ks_stored<ks_type *&> : ks_stored<ks_type *> {};
template <class ks_type> struct ks_stored<ks_type &> {
    static ks_type &ks_at(void *ks_value) {
        return **static_cast<ks_type **>(ks_value);
    }
};

// ks_call's result is the function's, if that is an integer.
template <bool ks_is_integer> struct ks_caller {
    template <class ks_type, class... ks_types>
    static long ks_run(ks_type ks_function, ks_types &...ks_arguments) {
        return static_cast<long>(ks_function(ks_arguments...));
    }
};
template <> struct ks_caller<false> {
    template <class ks_type, class... ks_types>
    static long ks_run(ks_type ks_function, ks_types &...ks_arguments) {
        ks_function(ks_arguments...);
        return 0;
    }
};

template <class ks_result, class... ks_types, unsigned long... ks_all>
static inline long ks_apply(ks_result (*ks_function)(ks_types...), void *const *ks_values,
                            ks_indices<ks_all...>) {
    (void)ks_values;
    // Inlined, a function whose result is only returned would be removed.
    ks_result (*volatile ks_opaque)(ks_types...) = ks_function;
    return ks_caller<ks_kind_of<ks_result>::ks_kind == 'i'>::ks_run(
        ks_opaque, ks_stored<ks_types>::ks_at(ks_values[ks_all])...);
}

template <class ks_result, class... ks_types>
static inline long ks_apply(ks_result (*ks_function)(ks_types...), void *const *ks_values) {
    return ks_apply(ks_function, ks_values, ks_indices_below<sizeof...(ks_types)>());
}

// A whole program loses its main, and with it whatever only that needs from other files.
#define main(...) static __attribute__((unused)) ks_main(__VA_ARGS__)
