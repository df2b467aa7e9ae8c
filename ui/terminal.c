#include "ui/terminal.h"

#include "base/text.h"
#include "ui/ui.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum {
    ESCAPE = 27,
    DELETE = 127,
    ESCAPE_MILLISECONDS = 25
};

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

// Signal handlers need this, and there is only one terminal.
static struct {
    SCREEN *screen;
    FILE *keyboard;
    int wake;
    struct termios original;
    char reset[256]; // what ncurses would write on its way out
    size_t reset_length;
    struct sigaction before[NSIG];
    volatile sig_atomic_t ending, suspending, lent;
} terminal;

// Input may be piped in while the keys still come from the terminal.
static FILE *open_keyboard(void) {
    return isatty(STDIN_FILENO) ? fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r")
                                : fopen("/dev/tty", "re");
}

bool ui_has_terminal(void) {
    const char *type = g_getenv("TERM");
    FILE *keyboard = type && *type && strcmp(type, "dumb") != 0 ? open_keyboard() : NULL;
    return keyboard && fclose(keyboard) == 0;
}

static void wake_up(void) {
    uint64_t one = 1;
    (void)!write(terminal.wake, &one, sizeof one);
}

// While another program has the terminal, Ctrl-C and Ctrl-\ are meant for that one.
static void on_ending_signal(int number) {
    if (terminal.lent && (number == SIGINT || number == SIGQUIT))
        return;
    terminal.ending = true;
    wake_up();
}

// ncurses' own handler drops a Ctrl-Z that comes while it paints, and may run on any thread.
static void on_suspend_signal(int number) {
    terminal.suspending = true;
    wake_up();
}

static const struct sigaction SUSPEND = {.sa_handler = on_suspend_signal, .sa_flags = SA_RESTART};

static void lend_terminal(void) {
    endwin();
    terminal.lent = true;
    sigaction(SIGTSTP, &terminal.before[SIGTSTP], NULL);
}

static void take_terminal_back(void) {
    sigaction(SIGTSTP, &SUSPEND, NULL);
    terminal.lent = terminal.suspending = false;
    clearok(curscr, true);
    refresh();
}

// endwin is not safe in a handler.
static void on_fatal_signal(int number, siginfo_t *cause, void *context) {
    (void)!write(STDOUT_FILENO, terminal.reset, terminal.reset_length);
    tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.original);
    sigaction(number, &terminal.before[number], NULL);
    if (cause->si_code <= 0 || number == SIGTRAP)
        raise(number);
}

static void catch_signals(void) {
    sigaction(SIGTSTP, &SUSPEND, &terminal.before[SIGTSTP]);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING_SIGNALS); i++)
        sigaction(ENDING_SIGNALS[i], &(struct sigaction){.sa_handler = on_ending_signal},
                  &terminal.before[ENDING_SIGNALS[i]]);
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i],
                  &(struct sigaction){.sa_sigaction = on_fatal_signal,
                                      .sa_flags = SA_SIGINFO | SA_ONSTACK},
                  &terminal.before[FATAL_SIGNALS[i]]);
}

static void prepare_reset(bool mouse) {
    static const char *const capabilities[] = {"sgr0", "rmkx", "cnorm", "rmcup"};
    g_strlcpy(terminal.reset, mouse ? "\033[?1006;1000l" : "", sizeof terminal.reset);
    for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        if (sequence && !strstr(sequence, "$<"))
            g_strlcat(terminal.reset, sequence, sizeof terminal.reset);
    }
    terminal.reset_length = strlen(terminal.reset);
}

bool terminal_start(bool mouse, GError **error) {
    terminal.keyboard = open_keyboard();
    terminal.wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    tcgetattr(STDOUT_FILENO, &terminal.original);
    catch_signals();
    terminal.screen = terminal.keyboard ? newterm(NULL, stdout, terminal.keyboard) : NULL;
    // A terminal that is newer than this system's terminfo nearly always understands xterm's.
    if (!terminal.screen && terminal.keyboard)
        terminal.screen = newterm("xterm-256color", stdout, terminal.keyboard);
    if (!terminal.screen)
        return fail(error, "cannot drive this terminal. Check TERM, or use `hotline rank`.");
    prepare_reset(mouse);
    cbreak();
    noecho();
    nonl();
    curs_set(0);
    keypad(stdscr, true);
    nodelay(stdscr, true);
    if (!g_getenv("ESCDELAY"))
        set_escdelay(ESCAPE_MILLISECONDS);
    if (has_colors() && start_color() == OK)
        use_default_colors();
    if (mouse) {
        mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
        mouseinterval(0);
    }
    return true;
}

void terminal_stop(void) {
    endwin();
    terminal.reset_length = 0;
}

bool terminal_is_ending(void) {
    return terminal.ending;
}

int terminal_colours(void) {
    return has_colors() ? COLORS : 0;
}

int terminal_wake_descriptor(void) {
    return terminal.wake;
}

void terminal_wait(int milliseconds) {
    struct pollfd sources[] = {{.fd = fileno(terminal.keyboard), .events = POLLIN},
                               {.fd = terminal.wake, .events = POLLIN}};
    poll(sources, G_N_ELEMENTS(sources), milliseconds);
    // A closed terminal is always ready and never has a key.
    if (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        terminal.ending = true;
    eventfd_t wakes = 0;
    eventfd_read(terminal.wake, &wakes);
    if (terminal.suspending) {
        lend_terminal();
        raise(SIGTSTP);
        take_terminal_back();
    }
}

static struct keystroke read_mouse(void) {
    MEVENT event;
    if (getmouse(&event) != OK ||
        !(event.bstate & (BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED)))
        return (struct keystroke){.kind = INPUT_RESIZE};
    return (struct keystroke){.kind = event.bstate & BUTTON1_PRESSED ? INPUT_CLICK : INPUT_WHEEL,
                              .x = event.x,
                              .y = event.y,
                              .wheel = event.bstate & BUTTON4_PRESSED ? -1 : 1};
}

static const char *special_name(wint_t code, bool is_function_key) {
    static const struct {
        bool is_function_key;
        wint_t code;
        const char *name;
    } names[] = {
        {true, KEY_UP, "Up"},       {true, KEY_DOWN, "Down"},   {true, KEY_LEFT, "Left"},
        {true, KEY_RIGHT, "Right"}, {true, KEY_PPAGE, "PgUp"},  {true, KEY_NPAGE, "PgDn"},
        {true, KEY_HOME, "Home"},   {true, KEY_END, "End"},     {true, KEY_BTAB, "Shift-Tab"},
        {true, KEY_F(1), "F1"},     {true, KEY_ENTER, "Enter"}, {true, KEY_BACKSPACE, "Backspace"},
        {false, '\r', "Enter"},     {false, '\n', "Enter"},     {false, '\t', "Tab"},
        {false, ' ', "Space"},      {false, ESCAPE, "Esc"},     {false, DELETE, "Backspace"},
        {false, '\b', "Backspace"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].is_function_key == is_function_key && names[i].code == code)
            return names[i].name;
    return is_function_key ? "That key" : NULL;
}

struct keystroke terminal_read(void) {
    wint_t code = 0;
    int status = get_wch(&code);
    bool is_function_key = status == KEY_CODE_YES;
    if (status == ERR)
        return (struct keystroke){.kind = INPUT_NONE};
    if (is_function_key && (code == KEY_MOUSE || code == KEY_RESIZE))
        return code == KEY_MOUSE ? read_mouse() : (struct keystroke){.kind = INPUT_RESIZE};

    struct keystroke key = {.kind = INPUT_KEY,
                            .character = !is_function_key && g_unichar_isprint(code) ? code : 0};
    const char *name = special_name(code, is_function_key);
    if (name)
        g_strlcpy(key.name, name, sizeof key.name);
    else if (code < ' ')
        snprintf(key.name, sizeof key.name, "Ctrl-%c", (char)('@' + code));
    else
        g_unichar_to_utf8(code, key.name);
    return key;
}

bool terminal_run(char *const *arguments, const char *folder, char *const *environment,
                  GError **error) {
    lend_terminal();
    GPid child = 0;
    int status = 0;
    bool started = g_spawn_async_with_fds(folder, (char **)arguments, (char **)environment,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                          NULL, &child, fileno(terminal.keyboard), -1, -1, error);
    while (started && waitpid(child, &status, 0) < 0 && errno == EINTR)
        if (terminal.ending)
            kill(child, SIGHUP);
    take_terminal_back();
    if (started && WIFEXITED(status) && WEXITSTATUS(status) != 0)
        return fail(error, "it ended with status %d", WEXITSTATUS(status));
    return started;
}
