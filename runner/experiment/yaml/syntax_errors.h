/* libyaml's complaints, in terms of their likely cause. Private to experiment/. */
#pragma once

#include <yaml.h>

#include "base/error.h"

struct location syntax_locate(const struct origin *origin, yaml_mark_t mark);
/* Sets the error for a parser that has failed on the origin's text. Is false. */
bool syntax_explain(const yaml_parser_t *parser, const struct origin *origin, struct error *error);
