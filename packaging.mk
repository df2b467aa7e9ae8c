# Installing and packing. The program holds its themes and adapters, so it needs no other files.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^\#define HOTLINE_VERSION "\(.*\)"/\1/p' src/command.h)
SHARE = $(DESTDIR)$(PREFIX)/share

# Each file, and its place below share/.
SHARED := build/hotline.1:man/man1/hotline.1 build/copyright:doc/hotline/copyright \
	completions/hotline.bash:bash-completion/completions/hotline \
	completions/hotline.zsh:zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)/_hotline \
	completions/hotline.fish:fish/vendor_completions.d/hotline.fish \
	$(foreach page,README.md CHANGELOG.md $(wildcard docs/*.md themes/*.json),$(page):doc/hotline/$(page))

.PHONY: install uninstall dist deb
all: build/hotline.1 build/copyright

build/hotline.1: build/hotline
	@$< manual-page >$@

build/copyright: build/grammars/unpacked
	@for grammar in $(GRAMMARS); do \
		printf 'Hotline holds the grammar tree-sitter-%s, under this licence:\n\n' $$grammar; \
		cat build/grammars/$$grammar/LICENSE; echo; \
	done >$@

install: all
	install -D -m 755 build/hotline "$(DESTDIR)$(PREFIX)/bin/hotline"
	@for pair in $(SHARED); do install -D -m 644 $${pair%:*} "$(SHARE)/$${pair#*:}" || exit; done

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/hotline"
	@for pair in $(SHARED); do rm -f "$(SHARE)/$${pair#*:}"; done
	@for folder in /docs /themes ""; do rmdir "$(SHARE)/doc/hotline$$folder" 2>/dev/null || true; done

# The tracked files, and the grammars that the build would otherwise fetch.
dist: build/grammars/unpacked
	{ git ls-files && ls -d $(GRAMMARS:%=build/grammars/%); } | tar -czf build/hotline-$(VERSION).tar.gz \
		--owner=0 --group=0 --transform='s,^build/,,;s,^,hotline-$(VERSION)/,' --files-from=-

deb: all | build/packages/DEB
	@rm -rf build/deb
	@$(MAKE) install DESTDIR=build/deb PREFIX=/usr
	scripts/make-deb $(VERSION)
