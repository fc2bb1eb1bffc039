# A thin front for CMake. `make help` lists the targets.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
LOCKSTEP_WERROR ?= OFF
CMAKE_OPTIONS = -DLOCKSTEP_WERROR=$(LOCKSTEP_WERROR) $(CMAKE_FLAGS)
CTEST = ctest --output-on-failure --no-tests=error --parallel $(JOBS) $(if $(TESTS),-R '$(TESTS)')
# Named here so that installing one later configures the build again.
OPTIONAL_TOOLS = -DLOCKSTEP_CLANG="$$(command -v clang)" -DLOCKSTEP_AFL_CLANG="$$(command -v afl-clang-fast)" \
	-DLOCKSTEP_TESTS=$$(pkg-config --exists cmocka && echo ON || echo OFF)

export JOBS
MAKEFLAGS += --no-print-directory

# The steps install packages and share build folders; CMake runs the compilers in parallel.
.NOTPARALLEL:
.PHONY: install uninstall deb fuzz fuzz-readers fuzz-grammars memcheck nightly targets-libfuzzer targets-afl targets-coverage
.PHONY: all configure configure-sanitize diff test test-release test-sanitize test-threads lint format bench coverage oracles clean help

all: configure ## Build the programs into build/bin
	@cmake --build build/release --parallel $(JOBS) --target shipped

configure:
	@tools/packages build
	@tools/packages hunt || echo "Going on without them: only \`lockstep hunt\` needs those." >&2
	@tools/configure build/release -DCMAKE_BUILD_TYPE=RelWithDebInfo $(OPTIONAL_TOOLS) \
		-DLOCKSTEP_BIN_DIR="$$PWD/build/bin" $(CMAKE_OPTIONS)

configure-sanitize:
	@tools/packages build test
	@tools/configure build/sanitize -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_C_COMPILER=clang \
		-DLOCKSTEP_SANITIZE=ON $(CMAKE_OPTIONS)

diff: all ## Compare the engines with every recorded oracle
	@build/bin/lockstep diff --recorded-pairs

test: test-release test-sanitize ## Run the tests, then again with ASan and UBSan (TESTS=regex picks some)

test-release: ## Only the first half of `test`
	@tools/packages build test
	@$(MAKE) configure
	@cmake --build build/release --parallel $(JOBS)
	@cd build/release && $(CTEST)

test-sanitize: configure-sanitize ## Only the second half
	@tools/packages fuzz
	@cmake --build build/sanitize --parallel $(JOBS)
	@cd build/sanitize && $(CTEST)

test-threads: ## Run the threaded Jsonnet test under ThreadSanitizer
	@tools/packages build test
	@tools/configure build/threads -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=clang -DLOCKSTEP_HUNTERS=OFF \
		-DCMAKE_C_FLAGS='-gline-tables-only -fsanitize=thread' $(CMAKE_OPTIONS)
	@cmake --build build/threads --parallel $(JOBS) --target test_jsonnet_threads
	@cd build/threads && ctest --output-on-failure --no-tests=error -R jsonnet_threads

CAMPAIGN = build/bin/lockstep $@ --build build --jobs $(JOBS) $(if $(TIME),--seconds '$(TIME)') \
	$(if $(SEED),--seed '$(SEED)') $(if $(OUT),--out '$(OUT)')

fuzz: all targets-libfuzzer $(if $(filter afl both,$(ENGINE)),targets-afl) ## Fuzz the engines (TIME=60 ENGINE=libfuzzer|afl|both TARGET=expr)
	@$(CAMPAIGN) --engine '$(or $(ENGINE),libfuzzer)' --target '$(TARGET)'

READERS_OUT = $(or $(OUT),lockstep-out/$@)
fuzz-readers: ## Fuzz the harness's own readers of replies and files (TIME=60)
fuzz-grammars: ## Fuzz the readers of grammars, with the generator and the parser (TIME=60)
fuzz-readers fuzz-grammars: fuzz-%: configure-sanitize
	@cmake --build build/sanitize --parallel $(JOBS) --target $@
	@mkdir -p '$(READERS_OUT)/corpus'
	@build/sanitize/fuzz/$*/$@ -max_total_time='$(or $(TIME),60)' -seed='$(or $(SEED),0)' -max_len=4000 \
		-close_fd_mask=2 -dict=fuzz/$*/$*.dict -artifact_prefix='$(READERS_OUT)/' \
		'$(READERS_OUT)/corpus' fuzz/$*/seeds

memcheck: ## Replay the seeds and the corpora of `make fuzz` under valgrind (OUT=lockstep-out/fuzz)
	@tools/packages build hunt memcheck
	@tools/configure build/memcheck -DLIB_FUZZING_ENGINE=-fsanitize=fuzzer -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
		-DLOCKSTEP_FUZZER=external -DLOCKSTEP_TESTS=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -gdwarf-4 -DLOCKSTEP_MEMCHECK'
	@cmake --build build/memcheck --parallel $(JOBS) --target fuzz-targets
	@tools/memcheck '$(or $(OUT),lockstep-out/fuzz)'

# A shard measures no coverage, and the merge runs no AFL++.
NIGHTLY_TARGETS = $(if $(filter merge,$(SHARD)),,targets-afl) $(if $(findstring /,$(SHARD)),,targets-coverage)
nightly: all targets-libfuzzer $(NIGHTLY_TARGETS) ## The whole campaign (TIME=3600 SHARD=1/4|merge); see docs/nightly.md
	@$(CAMPAIGN) --only '$(ONLY)' $(if $(SHARD),--shard '$(SHARD)') $(if $(STATE),--state '$(STATE)') \
		$(if $(FORGET),--forget '$(FORGET)')

targets-libfuzzer: configure-sanitize
	@tools/packages fuzz
	@cmake --build build/sanitize --parallel $(JOBS) --target fuzz-targets

targets-afl:
	@tools/packages build afl
	@tools/configure build/fuzz-afl -DCMAKE_C_COMPILER=afl-clang-fast -DLOCKSTEP_FUZZER=afl -DLOCKSTEP_SANITIZE=ON \
		-DLOCKSTEP_TESTS=OFF
	@cmake --build build/fuzz-afl --parallel $(JOBS) --target fuzz-targets

targets-coverage:
	@tools/configure build/fuzz-coverage -DCMAKE_C_COMPILER=clang -DLOCKSTEP_FUZZER=libfuzzer -DLOCKSTEP_TESTS=OFF \
		-DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -fprofile-instr-generate -fcoverage-mapping'
	@cmake --build build/fuzz-coverage --parallel $(JOBS) --target fuzz-targets

# clang-tidy reads the sanitizer build's commands, which must be current: only that one has the fuzz targets.
lint: configure-sanitize ## Run every linter (FILES="a.c some/folder" picks some)
	@tools/packages lint bench
	@cmake --build build/sanitize --target rebuild_cache >/dev/null
	@tools/lint $(FILES)

format: ## Format the sources (takes FILES too)
	@tools/packages lint
	@tools/lint --fix $(FILES)

bench: configure ## Run the engines beside their peers (ROWS="yaml expr" picks some); see docs/performance.md
	@tools/packages bench
	@python3 -B tests/bench/bench.py $(ROWS)

coverage: ## Check how much of each engine the tests and corpora reach (takes TESTS too)
	@tools/packages build test coverage
	@tools/configure build/coverage -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=clang -DLOCKSTEP_HUNTERS=OFF \
		-DCMAKE_C_FLAGS='-O1 -DNDEBUG -fprofile-instr-generate -fcoverage-mapping' $(CMAKE_OPTIONS)
	@cmake --build build/coverage --parallel $(JOBS)
	@tools/coverage $(if $(TESTS),'$(TESTS)')

install: all ## Install the commands, libraries and data (PREFIX=/usr/local, DESTDIR); see docs/installing.md
	@cmake --install build/release $(if $(PREFIX),--prefix "$(PREFIX:~%=$(HOME)%)") >/dev/null
	@awk '{ print ENVIRON["DESTDIR"] $$0 }' build/release/install_manifest.txt >build/installed.txt
	@echo "Installed $$(wc -l <build/installed.txt) files, which build/installed.txt lists."

# CMake's own list lacks DESTDIR, and CPack overwrites it.
uninstall: ## Remove the files of the last `install`
	@xargs -d '\n' rm -f <build/installed.txt

deb: CMAKE_OPTIONS += -DLOCKSTEP_STATIC_JSONNET=OFF
deb: all ## Make a Debian package in build/
	@tools/packages deb
	@cd build/release && cpack -B deb >/dev/null && mv deb/*.deb .. && ls ../*.deb | sed 's/^../build/'

oracles: ## Install the live adapters (ORACLES="js runner" picks some); see docs/oracles.md
	@tools/oracles $(ORACLES)

clean: ## Remove everything built, but keep the installed oracles
	@[ ! -d build ] || find build -mindepth 1 -maxdepth 1 ! -name oracles -exec rm -rf {} +

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' Makefile
