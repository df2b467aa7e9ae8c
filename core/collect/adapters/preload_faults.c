// When a test crashes or runs out of time, logs its stack and saves its counters.
#include "collect/adapters/preload.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <unistd.h>
#include <unwind.h>

enum {
    MAX_SITES = 256,
    MAX_FRAMES = 4 << 20,
    HANDLER_STACK = 256 << 10
};

static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

static struct sigaction earlier[NSIG];
static sighandler_t recovering[NSIG]; // handlers of a harness that survives its cases' faults

// A stack overflow has a great many frames but few distinct addresses, innermost first.
struct stack {
    struct {
        uintptr_t address;
        unsigned long frames;
    } sites[MAX_SITES];
    size_t count, depth;
    bool past_handler;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data) {
    struct stack *stack = data;
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
    stack->past_handler |= was_interrupted;
    if (!stack->past_handler || !address)
        return _URC_NO_REASON;
    // A return address may belong to the line after the call.
    address -= !was_interrupted;
    size_t site = 0;
    while (site < stack->count && stack->sites[site].address != address)
        site++;
    if (site < MAX_SITES) {
        stack->sites[site].address = address;
        stack->sites[site].frames++;
        stack->count += site == stack->count;
    }
    return ++stack->depth < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void log_stack(void) {
    struct stack stack = {0};
    char program[PATH_MAX] = "";
    (void)!readlink("/proc/self/exe", program, sizeof program - 1);
    _Unwind_Backtrace(add_frame, &stack);
    for (size_t site = 0; site < stack.count; site++) {
        Dl_info symbol;
        struct link_map *module = NULL;
        if (dladdr1((void *)stack.sites[site].address, &symbol, (void **)&module, RTLD_DL_LINKMAP))
            log_event(EVENT_FRAME, "%lu %lx %s", stack.sites[site].frames,
                      (unsigned long)(stack.sites[site].address - module->l_addr),
                      *module->l_name ? module->l_name : program);
    }
}

static void on_fault(int number, siginfo_t *cause, void *context) {
    static atomic_flag has_struck = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_struck) && has_counters()) {
        // The counters come first, since unwinding a smashed stack can crash again.
        log_event(EVENT_SIGNAL, "%d %d", save_counters(final_prefix()), number);
        log_stack();
        if (earlier[number].sa_handler == SIG_DFL)
            end_quietly();
    }
    // The handler before ours may be a sanitizer's, with a report to write. A real fault strikes
    // again on return.
    sigaction(number, &earlier[number], NULL);
    if (cause->si_code <= 0 || number == SIGTRAP)
        raise(number);
}

static void on_survivable_fault(int number) {
    log_stack();
    recovering[number](number);
}

// cmocka sets its own handlers for each case, and jumps out of them. The stack still tells which
// functions were cut short.
__attribute__((visibility("default"))) sighandler_t signal(int number, sighandler_t handler) {
    bool is_fault = number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL;
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    struct sigaction before;
    sighandler_t was_recovering = is_fault ? recovering[number] : NULL;
    if ((void *)handler == (void *)on_fault) {
        action = (struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    } else if (is_fault && handler != SIG_DFL && handler != SIG_IGN) {
        recovering[number] = handler;
        action = (struct sigaction){.sa_handler = on_survivable_fault, .sa_flags = SA_ONSTACK};
    }
    if (sigaction(number, &action, &before) != 0)
        return SIG_ERR;
    return before.sa_handler == on_survivable_fault ? was_recovering : before.sa_handler;
}

void catch_faults(void) {
    static char handler_stack[HANDLER_STACK];
    stack_t present;
    // A sanitizer frees its own stack when a thread ends, so that one stays.
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
        sigaction(FAULTS[i], &action, &earlier[FAULTS[i]]);
    sigaction(PROTOCOL_TIMEOUT_SIGNAL, &action, &earlier[PROTOCOL_TIMEOUT_SIGNAL]);
}
