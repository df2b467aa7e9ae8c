// The file through which probed code is told what to change, and says what it ran. It is an array
// of 32-bit numbers, shared by all processes of a test. Changes count from 1.
#pragma once

enum {
    SWITCH_ACTIVE, // the change that is on, or 0
    SWITCH_TURN,   // on which evaluation a flip acts, from 1
    SWITCH_TURNS,  // evaluations so far
    // Then, for each change, how often it would have made a difference. A condition has three
    // changes: true, which counts the times that it was false; false; and flip.
    SWITCH_COUNTS,
};
