#define ANSWER 4200
