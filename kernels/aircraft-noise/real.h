// The precision, which the experiment sets.
#ifndef T
#define T float
#endif
