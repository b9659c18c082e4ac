#define PASSES 20
