int main(void) {
    // BEGIN SOLUTION
    int withheld_in_file = 0;
    // END SOLUTION
}
