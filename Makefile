PREFIX ?= /usr/local
DIST ?= dist
SANITIZER ?= address
PYTHON := .build/venv/bin/python
TOOLS := .build/venv/installed
ifeq ($(shell uname),Linux)
  # Elsewhere, jemalloc may come with no archive, or be built for another size of page.
  JEMALLOC ?= $(if $(and $(filter x86_64,$(shell uname -m)),$(shell command -v apt-get)),.build/jemalloc.o)
  LINKED_IN := --static-swift-stdlib -Xswiftc -Xclang-linker -Xswiftc -no-pie $(if $(JEMALLOC),-Xlinker "$(CURDIR)/$(JEMALLOC)")
endif

.PHONY: verify test sanitize integration lint install archive dist release bench fuzz libraries .build/jemalloc.o

verify: libraries
	swift run contracts verify --schema schema.graphql

test: libraries
	@Scripts/require xmllint javascriptcore
	swift test

# make sanitize [SANITIZER=thread]. Interned names are never freed, so leaks aren't looked for.
# A sanitizer's frames are too large for the test of a small stack.
sanitize: libraries
	@Scripts/require javascriptcore
	CONTRACTS_LIBRARY_ONLY=1 ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=report_signal_unsafe=0 JSC_usePollingTraps=1 \
		swift test --sanitize $(SANITIZER) --scratch-path .build/$(SANITIZER) \
		--filter '^(ContractBase|ContractEngine|ContractTransport|ContractServer|GraphQLContracts)' --skip theDeepestInputFitsASmallStack

# The command against a real GraphQL server, and the library and plugins from another package.
integration: libraries $(TOOLS)
	@Scripts/require javascriptcore curl zsh fish
	swift build --product contracts
	swift build --product FillDriver
	$(PYTHON) -m pytest -q -p no:cacheprovider Tests/Integration

lint: $(TOOLS)
	@Scripts/require shellcheck
	shellcheck .ci/run Fuzz/run $$(find Scripts -type f)
	shellcheck --shell bash --exclude SC2016,SC2034,SC2064,SC2154,SC2164 Tests/Integration/faults/*.bash
	swift format lint --strict --recursive --parallel Package.swift Sources Tests Plugins Benchmarks Fuzz contracts
	$(PYTHON) -m ruff check --no-cache .
	$(PYTHON) -m ruff format --no-cache --check .
	$(PYTHON) -m mypy Benchmarks

# On Linux the Swift runtime is linked in, so that the command needs no toolchain. Apple's systems have it already.
# So is jemalloc, since a large run frees on one thread much of what another made, which is slow with glibc.
# An executable at a fixed address starts sooner, and takes 3 MB less. In return, only its libraries are placed at random.
# The tests check exclusive access to memory, which the release doesn't.
# An incremental build can miss a change in the layout of a `package` type, and the result then crashes.
release: libraries $(JEMALLOC)
	@Scripts/require libcurl
	@if [ -n "$$(find Sources -newer .build/release/contracts 2>/dev/null)" ]; then rm -f .build/release/*.build/*.o; fi
	swift build -c release --product contracts -debug-info-format none -Xswiftc -enforce-exclusivity=unchecked $(LINKED_IN)

# As an object, since Swift hides the symbols of archives, and the shared libraries must use the same `malloc`.
.build/jemalloc.o:
	@Scripts/require jemalloc
	mkdir -p .build
	ld -r -u malloc -o $@ "$$(pkg-config --variable=libdir jemalloc)/libjemalloc_pic.a"

archive: release
	Scripts/package .build/release/contracts "$(DIST)"

dist: archive
	Scripts/package-plugins "$(DIST)"

install: archive
	mkdir -p "$(DESTDIR)$(PREFIX)"
	tar -xzf "$(DIST)/$$(Scripts/archive-name).tar.gz" -C "$(DESTDIR)$(PREFIX)" --strip-components 1

# make bench [SCHEMA=path] [BENCH="speed cores stages server memory subscriptions scaling growth limits library build sources models reach releases pairing"]
bench: release $(TOOLS)
	@Scripts/require gqlparser graphql-js time wrk
	$(PYTHON) Benchmarks/bench.py $(if $(SCHEMA),--schema "$(SCHEMA)") $(BENCH)

# make fuzz [DURATION=600]
fuzz: libraries
	Fuzz/run $(DURATION)

libraries:
	@Scripts/require libxml2 libyaml zlib

$(TOOLS): requirements-dev.txt
	@Scripts/require venv
	python3 -m venv .build/venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
