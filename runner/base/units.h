/* Formats quantities for people. Each result is a temporary that lasts until its statement ends. */
#pragma once

struct label {
    char text[48];
};

/* Three significant digits, never an exponent for ordinary sizes: 0.0123, 12.3, 1230. */
struct label units_number(double number);
/* A short whole number in full, and any other with three digits: 4096, 0.125, 263 M. */
struct label units_amount(double number);
struct label units_prefixed(double number, const char *unit); /* 9.43 mJ */
struct label units_time(double microseconds);                 /* 850 ns, 12.3 us, 1.20 ms, 4.50 s */

struct time_unit {
    const char *name;
    double microseconds;
};

/* The largest unit of time in which this time is at least 1. */
struct time_unit units_of_time(double microseconds);

struct label units_bytes(double bytes);      /* 512 bytes, 48.0 KiB */
struct label units_duration(double seconds); /* 42 s, 3 min 05 s, 2 h 10 min */
