// BEGIN SOLUTION
#define MIX(x) ((x) ^ 0x7a7)
// END SOLUTION
