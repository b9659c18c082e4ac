#include "supervisor/signals.h"

#include <signal.h>

#include "base/memory.h"

static volatile sig_atomic_t caught;

static void on_signal(int number) {
    caught = caught ? caught : number;
}

void signals_catch(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    /* A second signal of the same kind ends the process at once. */
    struct sigaction action = {.sa_handler = on_signal,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)},
                     before;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        sigaction(numbers[i], &action, &before);
        if (numbers[i] == SIGHUP && before.sa_handler == SIG_IGN) /* under nohup */
            sigaction(numbers[i], &before, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
}

int signal_caught(void) {
    return caught;
}
