#include "base/units.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"

PRINTF_LIKE(1) static struct label label_of(const char *format, ...) {
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

static struct label with_unit(double number, const char *unit) {
    double size = fabs(number);
    if (size >= 1e9 || size < 1e-4 || isnan(size))
        return label_of("%.3g%s", number, unit);
    int decimals = 2 - (int)floor(log10(size * 1.0005)); /* 99.96 rounds up to 100 */
    return label_of("%.*f%s", decimals > 0 ? decimals : 0, number, unit);
}

struct label units_number(double number) {
    return with_unit(number, "");
}

struct label units_prefixed(double number, const char *unit) {
    static const char *const prefixes[] = {"n", "u", "m", "", "k", "M", "G", "T"};
    enum { NO_PREFIX = 3, LAST_PREFIX = 7 };
    int step = NO_PREFIX;
    for (; fabs(number) >= 999.5 && step < LAST_PREFIX; step++)
        number /= 1000;
    for (; number && fabs(number) < 0.9995 && step; step--)
        number *= 1000;
    return with_unit(number, label_of(" %s%s", prefixes[step], unit).text);
}

struct label units_amount(double number) {
    if (fabs(number) >= 1e5)
        return units_prefixed(number, "");
    return number == floor(number) ? label_of("%.0f", number) : units_number(number);
}

struct time_unit units_of_time(double microseconds) {
    static const struct time_unit units[] = {{"ns", 1e-3}, {"us", 1}, {"ms", 1e3}, {"s", 1e6}};
    size_t step = COUNT_OF(units) - 1;
    while (step && microseconds < 0.9995 * units[step].microseconds)
        step--;
    return units[step];
}

struct label units_time(double microseconds) {
    struct time_unit unit = units_of_time(microseconds);
    return with_unit(microseconds / unit.microseconds, label_of(" %s", unit.name).text);
}

struct label units_bytes(double bytes) {
    static const char *const names[] = {" KiB", " MiB", " GiB", " TiB"};
    if (bytes < 1024)
        return label_of("%.0f bytes", bytes);
    int step = 0;
    for (bytes /= 1024; bytes >= 1024 && step < 3; bytes /= 1024)
        step++;
    return with_unit(bytes, names[step]);
}

struct label units_duration(double seconds) {
    long whole = lround(seconds);
    if (seconds < 9.95)
        return label_of("%.1f s", seconds);
    if (whole < 60)
        return label_of("%ld s", whole);
    if (whole < 3600)
        return label_of("%ld min %02ld s", whole / 60, whole % 60);
    return label_of("%ld h %02ld min", whole / 3600, whole / 60 % 60);
}
