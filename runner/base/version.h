#pragma once

#define KSWEEP_VERSION "0.1.0"
