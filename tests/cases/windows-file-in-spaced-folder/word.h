#define WORD "built"
