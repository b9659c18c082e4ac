// What is reduced. The experiment defines OP as one of these, and NEUTRAL as the value that leaves
// its other operand unchanged.
#define minimum(a, b) fmin(a, b)
#define sum(a, b) ((a) + (b))

// An element, where there is one.
#define LOAD(in, i, n) ((i) < (n) ? (in)[i] : (float)NEUTRAL)
