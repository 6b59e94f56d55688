static volatile long far_sink;

int main(void) {
    for (long i = 0; i < 50000000; i++)
        far_sink += i;
    return 0;
}
