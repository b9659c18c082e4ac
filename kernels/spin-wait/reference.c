// One thread takes every turn. Two that took theirs in any other order would end elsewhere.
void relay(unsigned *result, int turns) {
    *result = 1;
    for (int turn = 0; turn < turns; turn++)
        *result = *result * 31 + (unsigned)turn;
}
