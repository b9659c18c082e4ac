/* The roofline of Williams, Waterman and Patterson: each case's rate against its operations for
 * each byte, under the ceilings of its device. */
#pragma once

#include "report/plots/plot.h"

/* Without `by`, the first axis that has no more values than there are colours gives the series. */
void roofline_fill(const struct dataset *data, row_list all, key_list by, struct chart *chart);
/* False if all cases lie on one spot far down the slope, where `gb_per_s` says as much. */
bool roofline_is_useful(const struct dataset *data, row_list rows);
