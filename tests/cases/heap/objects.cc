#include <new>

struct alignas(128) Wide {
    char bytes[256];
};

static volatile unsigned long too_much = -1UL / 4;

__attribute__((noinline)) void throwing() {
    try {
        char *volatile never = new char[too_much];
        delete[] never;
    } catch (const std::bad_alloc &) {
    }
}

__attribute__((noinline)) void sized() {
    long *volatile one = new long;
    Wide *volatile wide = new Wide;
    char *volatile many = new (std::nothrow) char[1000];
    delete one;
    delete wide;
    (void)many;
}

int main() {
    throwing();
    sized();
}
