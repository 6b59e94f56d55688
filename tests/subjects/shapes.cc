/* Spends its time in an inlined method, called by a method of a template. */
#include "burn.h"

namespace shapes {
struct Side {
    __attribute__((always_inline)) void measure(double ms) {
        burn(ms);
    }
};

template <typename Number> struct Square {
    APART void area(Number ms) {
        Side().measure(ms);
    }
};
} // namespace shapes

int main() {
    shapes::Square<int>().area(100);
}
