#pragma once

#define KSWEEP_VERSION "1.0.0"
