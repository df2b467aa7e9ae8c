# make         build/hotline
# make install   into PREFIX, /usr/local by default; uninstall, dist and deb too
# make demo    open the UI on a sample project
# make demo-rnn   likewise, on a small recurrent network
# make demo-smv   likewise, on a faulty NuSMV model
# make test    run every test, under ASan and UBSan
# make lint    check formatting and run the linters
# make bench   time Hotline beside its peers
# make stress  kill it, starve it and flood it with keys, at full length
# make fuzz    fuzz each parser for ten minutes
# make weights CORPUS=...   fit the combined ranker again

MAKEFLAGS += --jobs=$(shell nproc) --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

# Debian's names. After a colon stands a command that makes the package unnecessary.
BUILD_PACKAGES := gcc:cc libc6-dev g++:c++ pkg-config:pkg-config $(if $(wildcard grammars),,npm:npm ca-certificates) git:git \
	libglib2.0-dev libncurses-dev libgit2-dev libcjson-dev zlib1g-dev libsqlite3-dev libxml2-dev \
	libtree-sitter-dev libopenblas-dev libcsv-dev bubblewrap:bwrap
TEST_PACKAGES := libcmocka-dev tmux:tmux python3-venv libgtest-dev catch2 doctest-dev cmake:cmake \
	meson:meson automake:automake gdb:gdb clang:clang libclang-rt-dev default-jdk-headless:javac \
	maven:mvn golang-go:go graphviz:dot vim:vim zsh:zsh fish:fish groff-base:groff
LINT_PACKAGES := clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck libc6-dev-arm64-cross
DEB_PACKAGES := dpkg-dev
BENCH_PACKAGES := tig:tig time

LIBRARIES := glib-2.0 ncursesw libgit2 libcjson zlib sqlite3 libxml-2.0 tree-sitter
GRAMMARS := c cpp go java javascript python rust

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wstrict-prototypes -Wvla \
	-Wno-unused-parameter -Wno-pass-failed $(if $(WERROR),-Werror)
SANITIZERS := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Asked of pkg-config only once the packages are there.
LANGUAGE = -std=c11 -D_GNU_SOURCE -fopenmp-simd -fno-math-errno -fno-trapping-math -I. -Icore $(LIBRARY_FLAGS)
LIBRARY_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) openblas))
LINK = -pthread -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lstdc++ -lm $(LDFLAGS)

CORE := $(wildcard core/*/*.c)
ADAPTERS := core/collect/adapters
JAVA_FILES := $(shell find $(ADAPTERS) -name '*.java')
PROGRAM := $(wildcard src/*.c ui/*.c)
UNIT_TESTS := $(patsubst tests/unit/%.c,build/checked/%,$(wildcard tests/unit/test_*.c))
GRAMMAR_OBJECTS := $(GRAMMARS:%=build/grammars/%.o)
PYTHON := build/venv/bin/python

.PHONY: all demo demo-rnn demo-smv test lint format bench stress fuzz weights clean
all: build/hotline

include packaging.mk

build/packages/%: Makefile
	@mkdir -p $(@D)
	@flock build/packages scripts/install-packages $($*_PACKAGES)
	@touch $@

build/grammars/unpacked: scripts/grammars.sha256 | build/packages/BUILD
	@scripts/get-grammars $(@D)
	@touch $@

build/grammars/%.o: build/grammars/unpacked
	@echo "  CC  grammar $*"
	@$(CC) -std=c11 -O1 -fPIC -w -r -I$(@D)/$*/src $(@D)/$*/src/*.c -o $@

# It loads into users' tests, so it never has sanitizers.
build/preload.so: $(wildcard $(ADAPTERS)/*.[ch]) | build/packages/BUILD
	@echo "  CC  $@"
	@$(CC) -std=c11 -D_GNU_SOURCE -Icore $(WARNINGS) -O2 -s -shared -fPIC -fvisibility=hidden \
		-static-libgcc $(filter %.c,$^) -o $@

# One set of rules for each flavour: its folder, its flags and its program.
define flavour
$(1)/%.o: %.c | build/packages/BUILD
	@echo "  CC  $$<"
	@mkdir -p $$(@D)
	@$$(CC) $$(LANGUAGE) $$(WARNINGS) $$(CPPFLAGS) $$(CFLAGS) $$(NUMERIC) $(2) -MMD -c $$< -o $$@

$(1)/core/nn/%.o: NUMERIC := -O3
# The counters of a damaged file may overflow.
$(1)/core/collect/gcov%.o: NUMERIC := -fwrapv
$(1)/core/rank/combined.o: core/rank/weights.json
$(1)/ui/theme.o: $(wildcard themes/*.json)
$(1)/core/collect/session.o: build/preload.so
$(1)/core/collect/pytest.o: $(wildcard $(ADAPTERS)/python/*.py)
$(1)/core/collect/maven.o: $(JAVA_FILES) $(ADAPTERS)/java/pom.xml

$(1)/libhotline.a: $(CORE:%.c=$(1)/%.o) $(GRAMMAR_OBJECTS)
	@rm -f $$@
	@$$(AR) qcs $$@ $$^

$(3): $(PROGRAM:%.c=$(1)/%.o) $(1)/libhotline.a
	@echo "  LD  $$@"
	@$$(CC) $(2) $$^ $$(LINK) -o $$@

-include $(wildcard $(1)/*/*.d $(1)/*/*/*.d)
endef
$(eval $(call flavour,build/release,,build/hotline))
$(eval $(call flavour,build/checked,$(SANITIZERS),build/checked/hotline))
$(eval $(call flavour,build/fuzz,$(SANITIZERS) -fsanitize=fuzzer-no-link,build/fuzz/hotline))
$(eval $(call flavour,build/threads,-O1 -fsanitize=thread -include tests/glib_order.h,build/threads/hotline))

build/fuzz/core/%.o build/fuzz/tests/%.o: override CC := clang
build/fuzz/fuzzer: build/fuzz/tests/fuzz/targets.o build/fuzz/libhotline.a
	@clang $(SANITIZERS) -fsanitize=fuzzer $^ $(LINK) -o $@

build/checked/replay_fuzzer: $(patsubst %.c,build/checked/%.o,$(wildcard tests/fuzz/*.c)) build/checked/libhotline.a
	@$(CC) $(SANITIZERS) $^ $(LINK) -o $@

$(UNIT_TESTS:build/checked/%=build/checked/tests/unit/%.o) build/checked/tests/unit/support.o: | build/packages/TEST

build/checked/test_%: build/checked/tests/unit/test_%.o build/checked/tests/unit/support.o build/checked/libhotline.a
	@$(CC) $(SANITIZERS) $^ $(LINK) -lcmocka -o $@

build/venv/ready: tests/requirements.txt | build/packages/TEST
	@echo "Installing the tests' Python packages in $(@D)"
	@python3 -m venv $(@D)
	@$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

build/peers/ready: tests/bench/requirements.txt | build/packages/TEST
	@echo "Installing PyTorch and the other peers in $(@D)"
	@python3 -m venv $(@D)
	@$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

test: all $(UNIT_TESTS) build/checked/hotline build/checked/replay_fuzzer build/venv/ready
	@for program in $(UNIT_TESTS); do G_SLICE=always-malloc $$program || exit 1; done
	@MAKEFLAGS= $(PYTHON) -m pytest

bench: build/hotline build/venv/ready build/peers/ready | build/packages/BENCH
	@MAKEFLAGS= $(PYTHON) -m tests.bench $(BENCH)

stress: all build/checked/hotline build/threads/hotline build/venv/ready
	@HOTLINE_STRESS=1 MAKEFLAGS= $(PYTHON) -m pytest tests/cli/test_faults.py tests/screen/test_storm.py
	@HOTLINE_STRESS=1 MAKEFLAGS= HOTLINE=$(CURDIR)/build/threads/hotline $(PYTHON) -m pytest tests/screen/test_storm.py

fuzz: build/checked/hotline build/venv/ready
	@$(MAKE) build/fuzz/fuzzer
	@$(PYTHON) -m tests.fuzz $(FUZZ)

# SOURCES has checkouts for some of the bugs, with their history and probes.
weights: build/hotline
	build/hotline fit $(CORPUS) $(if $(SOURCES),--sources $(SOURCES)) --out core/rank/weights.json

demo: build/hotline
	@samples/create-tally build/demo/tally
	@MAKEFLAGS= build/hotline -C build/demo/tally run

demo-rnn: build/hotline
	@mkdir -p build/demo/rnn
	@git init --quiet build/demo/rnn
	@build/hotline -C build/demo/rnn rnn train --parentheses --units 64 --epochs 6 --clusters 6
	@build/hotline -C build/demo/rnn

demo-smv: build/hotline
		@build/hotline smv predict samples/crossing.smv
	@build/hotline samples/crossing.smv
C_FILES = $(shell find core src ui tests samples -name '*.[ch]')
TIDY_STAMPS = $(patsubst %.c,build/tidy/%,$(filter %.c,$(C_FILES)))

build/tidy/%: %.c .clang-tidy $(filter %.h,$(C_FILES)) | build/packages/BUILD build/packages/TEST build/packages/LINT
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

# The libraries' headers suit any 64-bit machine, so the host's serve.
build/arm64/%: %.c $(filter %.h,$(C_FILES)) | build/packages/BUILD build/packages/TEST build/packages/LINT
	@mkdir -p $(@D)
	@clang --target=aarch64-linux-gnu -isystem /usr/aarch64-linux-gnu/include $(LANGUAGE) $(WARNINGS) -fsyntax-only $<
	@touch $@

lint: $(TIDY_STAMPS) $(patsubst %.c,build/arm64/%,$(CORE) $(PROGRAM) $(wildcard $(ADAPTERS)/*.c)) build/venv/ready
	@clang-format --dry-run --Werror $(C_FILES) $(JAVA_FILES)
	shellcheck $$(grep -rlE '^#!/(usr/)?bin/(env )?(ba)?sh' .ci scripts samples) completions/*.bash
	$(PYTHON) -m ruff check --quiet
	$(PYTHON) -m ruff format --quiet --check
	$(PYTHON) -m mypy $(ADAPTERS)/python
	mvn --batch-mode --quiet -f $(ADAPTERS)/java/pom.xml -Dhotline.build=$(CURDIR)/build/java compile pmd:check

format: build/venv/ready | build/packages/LINT
	@clang-format -i $(C_FILES) $(JAVA_FILES)
	@$(PYTHON) -m ruff format --quiet

clean:
	rm -rf build
