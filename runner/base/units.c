#include "base/units.h"

#include <math.h>
#include <stdio.h>

static struct label with_unit(double number, const char *unit) {
    struct label label;
    double size = fabs(number);
    if (size >= 1e9 || size < 1e-4 || isnan(size)) {
        snprintf(label.text, sizeof label.text, "%.3g%s", number, unit);
        return label;
    }
    int decimals = 2 - (int)floor(log10(size * 1.0005)); /* 99.96 rounds up to 100 */
    snprintf(label.text, sizeof label.text, "%.*f%s", decimals > 0 ? decimals : 0, number, unit);
    return label;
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
    char suffix[24];
    snprintf(suffix, sizeof suffix, " %s%s", prefixes[step], unit);
    return with_unit(number, suffix);
}

struct label units_amount(double number) {
    if (fabs(number) >= 1e5)
        return units_prefixed(number, "");
    struct label label;
    snprintf(label.text, sizeof label.text, "%.0f", number);
    return number == floor(number) ? label : units_number(number);
}

struct label units_time(double microseconds) {
    if (microseconds < 0.9995)
        return with_unit(microseconds * 1e3, " ns");
    if (microseconds < 999.5)
        return with_unit(microseconds, " us");
    if (microseconds < 999.5e3)
        return with_unit(microseconds / 1e3, " ms");
    return with_unit(microseconds / 1e6, " s");
}

struct label units_bytes(double bytes) {
    static const char *const names[] = {" KiB", " MiB", " GiB", " TiB"};
    if (bytes < 1024) {
        struct label label;
        snprintf(label.text, sizeof label.text, "%.0f bytes", bytes);
        return label;
    }
    int step = 0;
    for (bytes /= 1024; bytes >= 1024 && step < 3; bytes /= 1024)
        step++;
    return with_unit(bytes, names[step]);
}

struct label units_duration(double seconds) {
    struct label label;
    long whole = lround(seconds);
    if (seconds < 9.95)
        snprintf(label.text, sizeof label.text, "%.1f s", seconds);
    else if (whole < 60)
        snprintf(label.text, sizeof label.text, "%ld s", whole);
    else if (whole < 3600)
        snprintf(label.text, sizeof label.text, "%ld min %02ld s", whole / 60, whole % 60);
    else
        snprintf(label.text, sizeof label.text, "%ld h %02ld min", whole / 3600, whole / 60 % 60);
    return label;
}
