/* The roofline of Williams, Waterman and Patterson: each case's rate against its operations for
 * each byte, under the ceilings of its device. */
#pragma once

#include "report/plots/plot.h"

/* Without `by`, the series are those of the first axis that the colours suffice for. */
void roofline_fill(const struct dataset *data, row_list all, key_list by, struct chart *chart);
/* Not if all cases lie on one spot far down the slope: `gb_per_s` then tells it all. */
bool roofline_is_useful(const struct dataset *data, row_list rows);
