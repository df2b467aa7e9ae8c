CFLAGS = -std=c11 -O0 -g -Wall --coverage
LIBRARY = $(patsubst %.c,%.o,$(filter-out src/main.c,$(wildcard src/*.c)))

all: tally tests/run_cases

tally: src/main.o $(LIBRARY)
	$(CC) $(CFLAGS) $^ -o $@

tests/run_cases: tests/run_cases.o $(LIBRARY)
	$(CC) $(CFLAGS) $^ -o $@

$(LIBRARY) src/main.o tests/run_cases.o: src/tally.h

check: tests/run_cases
	tests/run_cases tests/cases.txt
