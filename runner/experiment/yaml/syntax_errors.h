/* Turns libyaml's errors into messages that name the likely cause. Private to experiment/. */
#pragma once

#include <yaml.h>

#include "base/error.h"

struct location syntax_locate(const struct origin *origin, yaml_mark_t mark);
/* Sets the error for a parser that has failed, and returns false. */
bool syntax_explain(const yaml_parser_t *parser, const struct origin *origin, struct error *error);
