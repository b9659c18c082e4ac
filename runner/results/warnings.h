/* Reasons to doubt a time that passed every check. Private to results/. */
#pragma once

#include "results/results.h"

/* Sets each row's warnings, once its time and `is_best` are known. */
void warnings_derive(struct results *results);
