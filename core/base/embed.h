#pragma once

// Compiles a file into the program, so that it runs from anywhere with nothing beside it. `name` is
// then the file's bytes with a NUL after them, and `name##_end` points at that NUL. The Makefile
// must list the file as something the object depends on.
#define EMBED_FILE(name, path)                                              \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name \
            "_end: .byte 0\n.popsection");                                  \
    extern const char name[] __attribute__((visibility("hidden"))),         \
        name##_end[] __attribute__((visibility("hidden")))
