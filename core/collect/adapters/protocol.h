// What Hotline and its preloaded library agree on.
//
// The library appends lines to the file "events" in the folder that PROTOCOL_FOLDER names. Each is
// a process id, a space, one of the letters below and its fields. Counters go to folders beside it:
//   live        those of programs that are not watched
//   ID.N        a watched process's own, as they stood at its Nth result line
//   ID.N.more   those of the programs that it started since the line before
//   ID.live     the same since its last result line, and its own when it ends
#pragma once

#include <signal.h>

#define PROTOCOL_FOLDER "HOTLINE_EVENTS"
// The device and inode of our pipe. A measured program that writes straight to it is watched.
#define PROTOCOL_WATCH "HOTLINE_WATCH"
// Extended regular expressions for lines that end a case, and for other lines of interest.
#define PROTOCOL_RESULTS "HOTLINE_RESULTS"
#define PROTOCOL_NOTES "HOTLINE_NOTES"
// If set, a program that printed result lines exits with 0, so that `make` carries on.
#define PROTOCOL_CARRY_ON "HOTLINE_CARRY_ON"
// Under a debugger: stop after so many result lines.
#define PROTOCOL_PAUSE "HOTLINE_PAUSE"

// Asks a program that has run out of time for its counters and its stack.
#define PROTOCOL_TIMEOUT_SIGNAL (SIGRTMAX - 3)

enum protocol_event {
    EVENT_FOLDER = 'D',   // a watched process starts, in this folder
    EVENT_ARGUMENT = 'A', // one of its arguments
    EVENT_NOTE = 'N',     // a line of interest
    EVENT_RESULT = 'R',   // 1 if the counters were saved, else 0; then the line
    EVENT_FRAME = 'F',    // how many frames have an address; the address in hex; its module
    EVENT_SIGNAL = 'S',   // 1 if the counters were saved, else 0; the signal that ends the process
    EVENT_EXIT = 'E',     // its status
};
