// Calls a function with the values that an array points to.
template <unsigned long... ks_all> struct ks_indices {};
template <unsigned long ks_count, unsigned long... ks_all>
struct ks_indices_below : ks_indices_below<ks_count - 1, ks_count - 1, ks_all...> {};
template <unsigned long... ks_all> struct ks_indices_below<0, ks_all...> : ks_indices<ks_all...> {};

template <class ks_type> struct ks_stored { typedef ks_type ks_as; };
template <class ks_type> struct ks_stored<ks_type &> { typedef ks_type ks_as; };

template <class ks_result, class... ks_types, unsigned long... ks_all>
static inline void ks_apply(ks_result (*ks_function)(ks_types...), void *const *ks_values,
                            ks_indices<ks_all...>) {
    (void)ks_values;
    ks_function(*static_cast<typename ks_stored<ks_types>::ks_as *>(ks_values[ks_all])...);
}

template <class ks_result, class... ks_types>
static inline void ks_apply(ks_result (*ks_function)(ks_types...), void *const *ks_values) {
    ks_apply(ks_function, ks_values, ks_indices_below<sizeof...(ks_types)>());
}
