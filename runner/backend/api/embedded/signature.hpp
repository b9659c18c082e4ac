// Spells a C++ function's parameters as data, for binary_find_signature, and as a type.
// Includes nothing, since NVRTC has no standard library. The constants are enumerators, because
// NVRTC would store static members as variables of the module.
template <class ks_type> struct ks_kind_of {
    enum : char { ks_kind = __is_enum(ks_type) ? 'i' : 's' };
};
template <class ks_type> struct ks_kind_of<ks_type *> {
    enum : char { ks_kind = 'p' };
};
template <class ks_type> struct ks_kind_of<const ks_type> : ks_kind_of<ks_type> {};

#define KS_KIND(type, kind)                                                                        \
    template <> struct ks_kind_of<type> {                                                          \
        enum : char { ks_kind = kind };                                                            \
    }
KS_KIND(float, 'r');
KS_KIND(double, 'r');
KS_KIND(float *, 'F');
KS_KIND(const float *, 'F');
KS_KIND(double *, 'D');
KS_KIND(const double *, 'D');
KS_KIND(bool, 'i');
KS_KIND(char, 'i');
KS_KIND(signed char, 'i');
KS_KIND(unsigned char, 'i');
KS_KIND(short, 'i');
KS_KIND(unsigned short, 'i');
KS_KIND(int, 'i');
KS_KIND(unsigned, 'i');
KS_KIND(long, 'i');
KS_KIND(unsigned long, 'i');
KS_KIND(long long, 'i');
KS_KIND(unsigned long long, 'i');

struct ks_parameter {
    char ks_kind;
    unsigned char ks_size[4]; // the lowest byte first
};

template <unsigned long... ks_codes> struct ks_code_list;

template <class ks_function> struct ks_signature_of;
template <class ks_result, class... ks_types> struct ks_signature_of<ks_result (*)(ks_types...)> {
    typedef ks_code_list<(sizeof(ks_types) << 8 | ks_kind_of<ks_types>::ks_kind)...> ks_codes;

    char ks_mark[14] = "KS_SIGNATURE:";
    ks_parameter ks_list[sizeof...(ks_types) + 1] = {
        {ks_kind_of<ks_types>::ks_kind,
         {sizeof(ks_types) & 255, sizeof(ks_types) >> 8 & 255, sizeof(ks_types) >> 16 & 255,
          sizeof(ks_types) >> 24 & 255}}...,
        {';', {ks_kind_of<ks_result>::ks_kind == 'i'}}};
};
#ifdef __cpp_noexcept_function_type
template <class ks_result, class... ks_types>
struct ks_signature_of<ks_result (*)(ks_types...) noexcept>
    : ks_signature_of<ks_result (*)(ks_types...)> {};
#endif
