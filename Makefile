# make            build/ksweep
# make library    build/libksweep-worker.so: the worker alone, for another program to load
# make demo       run a first experiment on the devices of this machine
# make test       unit and end-to-end tests, plain and under ASan and UBSan
# make test-gpu   the end-to-end tests on a GPU, with the build/ksweep that is there
# make test-platforms  the backends' tests on other toolkits, drivers and systems
# make lint       clang-format, clang-tidy, ruff, mypy, and the compiler with warnings as errors
# make fuzz       each of FUZZ_TARGETS under libFuzzer, for FUZZ_SECONDS
# make bench      speed and accuracy beside other tools
# make install    into PREFIX (/usr/local), under DESTDIR if that is set; also make uninstall
# make dist       build/ksweep-VERSION-linux-MACHINE.tar.gz, for glibc 2.28 and later
# make deb        build/ksweep_VERSION_ARCHITECTURE.deb

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g
# With WERROR=-Werror the build itself refuses warnings, so `make lint` need not compile again.
WERROR ?=
STRIP ?= strip
CUDA_HOME ?= $(or $(patsubst %/bin/nvcc,%,$(shell command -v nvcc)),/usr/local/cuda)
PYTEST ?= $(shell for python in python3 /usr/bin/python3; do \
	$$python -c 'import pytest, xdist, numpy' 2>/dev/null && break; done; echo $$python) -m pytest
FUZZ_TARGETS ?= experiment expression table npy journal
FUZZ_SECONDS ?= 180
MAKEFLAGS += --no-print-directory
PARALLEL = $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
LANGUAGE = -std=c11 -D_GNU_SOURCE -Irunner
# A library is linked statically where the system has it in that form.
static_or_shared = $(or $(filter /%,$(shell $(CC) $(LDFLAGS) -print-file-name=lib$1.a)),-l$1)
LIBRARIES = $(foreach name,yaml jansson utf8proc,$(call static_or_shared,$(name))) -lm -ldl -pthread
# tools/install-packages puts there what it cannot install into the system.
CONDA = $(abspath build/conda)
ifneq ($(wildcard $(CONDA)),)
LANGUAGE += -idirafter $(CONDA)/include
LIBRARIES += -L$(CONDA)/lib -Wl,-rpath,$(CONDA)/lib
endif
# A call's library must find these before OpenCL's own; see runner/backend/opencl/queues.c.
EXPORTS = -Wl,--export-dynamic-symbol=clCreateCommandQueue \
	-Wl,--export-dynamic-symbol=clCreateCommandQueueWithProperties
# For the worker's objects, which the executable and the shared library both use. A signal handler
# reads thread-local variables, so these must not be allocated on first use.
SHAREABLE = -fPIC -fno-semantic-interposition -ftls-model=initial-exec
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# The library that the executable carries for Python to load. One with sanitizers would not load.
CARRIED ?= $(BUILD)/libksweep-worker.so
SANITIZED = BUILD=$(BUILD)/sanitized CARRIED=$(CARRIED) CFLAGS='-Og -g1 $(SANITIZERS)'

SOURCES := $(sort $(shell find runner -name '*.c'))
ifneq ($(and $(wildcard $(CUDA_HOME)/include/nvrtc.h),$(wildcard \
	$(CUDA_HOME)/include/cupti.h $(CUDA_HOME)/extras/CUPTI/include/cupti.h)),)
LANGUAGE += -DKSWEEP_CUDA_HOME='"$(CUDA_HOME)"' -isystem $(CUDA_HOME)/include \
	-isystem $(CUDA_HOME)/extras/CUPTI/include -idirafter runner/backend/cuda/stand-ins
else
SOURCES := $(filter-out runner/backend/cuda/%,$(SOURCES)) runner/backend/cuda/backend.c
NEEDS_CUDA = %/fakes/cuda.c
CUDA_NOTE = No CUDA Toolkit with NVRTC and CUPTI in $(CUDA_HOME): built without the CUDA backend (set CUDA_HOME).
endif

ifneq ($(shell echo VK_API_VERSION_1_3 | $(CC) $(LANGUAGE) -E -P -include vulkan/vulkan_core.h \
	-include spirv/unified1/spirv.h - 2>/dev/null | tail -n 1 | grep uint32_t),)
LANGUAGE += -DKSWEEP_VULKAN
else
SOURCES := $(filter-out runner/backend/vulkan/%,$(SOURCES)) runner/backend/vulkan/backend.c
VULKAN_NOTE = No headers of Vulkan 1.3 and SPIR-V: built without the Vulkan backend.
endif

EMBEDDED := $(sort $(wildcard plots/*) $(shell find runner -path '*/embedded/*' -type f -not -name '*.pyc'))
GENERATED_OBJECTS := $(BUILD)/embedded.o $(BUILD)/build_id.o
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(GENERATED_OBJECTS) $(BUILD)/carried.o
WORKER_FOLDERS := $(addprefix runner/,base host expr stats job backend worker)
WORKER_FILES := $(sort $(shell find $(WORKER_FOLDERS) -type f))
WORKER_OBJECTS := $(filter $(WORKER_FOLDERS:%=$(BUILD)/%/%),$(OBJECTS)) $(GENERATED_OBJECTS)
LIBRARY_OBJECTS := $(filter-out %/main.o,$(OBJECTS))
UNIT_SOURCES := $(wildcard tests/unit/*.c)
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))
LINTERS = $(BUILD)/linters/bin
FORMATTED := $(shell find runner tests kernels -regex '.*\.\(c\|h\|cpp\|hpp\|cu\|cuh\|cl\)')

.PHONY: all binary library demo test test-binaries unit-tests test-gpu lint format fuzz bench
.PHONY: test-platforms install uninstall dist deb clean
.SECONDARY:

all:
	@tools/install-packages build
	@$(MAKE) $(PARALLEL) binary

binary: $(BUILD)/ksweep
	@:

$(BUILD)/ksweep: $(OBJECTS)
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $(EXPORTS) -o $@ $^ $(LIBRARIES)
	$(if $(CUDA_NOTE),@echo "$(CUDA_NOTE)")
	$(if $(VULKAN_NOTE),@echo "$(VULKAN_NOTE)")

library: $(BUILD)/libksweep-worker.so
	@:

# The archive lets the linker take only what the worker calls. With -z defs, the link fails if that
# needs jansson or libyaml.
$(BUILD)/libksweep-worker.so: runner/worker/exports.map $(WORKER_OBJECTS)
	@echo "link $@"
	@rm -f $(BUILD)/worker.a && $(AR) rcs $(BUILD)/worker.a $(WORKER_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs,--version-script=$< -u ksweep_worker_serve \
		-u ksweep_worker_host -o $@ $(BUILD)/worker.a -lm -ldl -pthread

# Holds the compiler's command line, so that changing it rebuilds everything.
# Every object depends on it, and this rule makes the build folder.
$(BUILD)/command: FORCE
	@mkdir -p $(@D)
	@echo $(CC) $(LANGUAGE) $(SHAREABLE) $(WERROR) $(CFLAGS) $(EMBEDDED) | cmp -s - $@ || \
		echo $(CC) $(LANGUAGE) $(SHAREABLE) $(WERROR) $(CFLAGS) $(EMBEDDED) >$@
.PHONY: FORCE

$(WORKER_OBJECTS): OBJECT_FLAGS = $(SHAREABLE)

$(BUILD)/%.o: %.c $(BUILD)/command
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) $(OBJECT_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embedded.o: tools/embed $(EMBEDDED) $(BUILD)/command
	@tools/embed $(EMBEDDED) | $(CC) $(LANGUAGE) $(OBJECT_FLAGS) -x c -c -o $@ -

$(BUILD)/carried.o: $(CARRIED) $(BUILD)/command
	@$(STRIP) -g -o $@.so $<
	@printf '%s\n' '.section .note.GNU-stack,"",%progbits' '.section .rodata' \
		'.globl worker_library_start, worker_library_end' \
		'worker_library_start: .incbin "$@.so"' 'worker_library_end:' | $(CC) -x assembler -c -o $@ -

$(BUILD)/build_id.o: $(WORKER_FILES) $(BUILD)/command
	@id=$$({ echo $(LANGUAGE); cat $(WORKER_FILES); } | sha256sum | cut -c -16); \
		echo "const uint64_t ksweep_build_id = 0x$$id;" | \
		$(CC) $(LANGUAGE) $(OBJECT_FLAGS) -include base/version.h -x c -c -o $@ -

$(UNIT_TESTS): %: %.o $(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

$(BUILD)/tests/bench/%: $(BUILD)/tests/bench/%.o $(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/tests/unit/worker_library: | $(BUILD)/libksweep-worker.so
$(BUILD)/tests/unit/fuzzed: $(BUILD)/tests/fuzz/targets.o

$(BUILD)/fuzzer: $(FUZZ_OBJECTS) $(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

demo:
	@tools/install-packages build run
	@$(MAKE) $(PARALLEL) binary
	PATH="$$PATH:$(CONDA)/bin" $(BUILD)/ksweep run experiments/vector-multiply.yaml

# CUPTI does not load under the sanitizers.
PLAIN_UNIT_TEST = $(BUILD)/tests/unit/metrics

unit-tests: $(filter-out $(PLAIN_UNIT_TEST),$(UNIT_TESTS))
	@for test in $^; do $$test || exit; done

test-binaries:
	@$(MAKE) $(PARALLEL) binary
	@$(MAKE) $(PARALLEL) $(SANITIZED) binary

# Triton, and Kernel Tuner for its copy of the T4 schema.
$(BUILD)/packages:
	/usr/bin/python3 -m venv $@.venv
	$@.venv/bin/pip install -q --no-deps --no-compile --upgrade --target $@.partial triton==3.6.0 kernel-tuner==1.5.0
	@rm -r $@.venv && mv $@.partial $@

test:
	@tools/install-packages build run test
	@$(MAKE) test-binaries $(BUILD)/packages
	@$(MAKE) $(PARALLEL) $(SANITIZED) unit-tests
	@$(MAKE) $(PLAIN_UNIT_TEST) && $(PLAIN_UNIT_TEST)
	KSWEEP=$(BUILD)/sanitized/ksweep $(PYTEST) -n auto $(PYTEST_FLAGS) -m 'sanitized or both_builds'
	KSWEEP=$(BUILD)/ksweep $(PYTEST) -n auto $(PYTEST_FLAGS) -m 'not sanitized'

test-gpu:
	KSWEEP=$(BUILD)/ksweep $(PYTEST) --gpu $(PYTEST_FLAGS) tests

test-platforms: all
	@tools/install-packages run test platforms
	tools/test-platforms $(PLATFORMS)

$(LINTERS)/mypy:
	/usr/bin/python3 -m venv $(BUILD)/linters && $(LINTERS)/pip install -q ruff==0.14.0 mypy==1.18.2

lint:
	@tools/install-packages build test lint
	@$(MAKE) $(LINTERS)/mypy
	@echo layers; tools/check-layers
	@echo clang-format; clang-format --dry-run -Werror $(FORMATTED)
	$(if $(WERROR),,@echo compiler; $(CC) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only $(SOURCES))
	@echo clang-tidy; printf '%s\n' $(SOURCES) \
		$(filter-out $(NEEDS_CUDA),$(shell find tests kernels -name '*.c')) | \
		xargs -P $(shell nproc) -n 4 tools/tidy $(LANGUAGE) --
	$(LINTERS)/ruff check .
	$(LINTERS)/ruff format --check .
	$(LINTERS)/mypy

format: $(LINTERS)/mypy
	@clang-format -i $(FORMATTED)
	@$(LINTERS)/ruff format -q .

fuzz:
	@tools/install-packages build test fuzz
	@$(MAKE) $(PARALLEL) library
	@$(MAKE) $(PARALLEL) BUILD=$(BUILD)/fuzz CARRIED=$(CARRIED) CC=clang WARNINGS=-w \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link -D__SANITIZE_ADDRESS__' $(BUILD)/fuzz/fuzzer
	@tools/fuzz $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

bench:
	@tools/install-packages build run bench
	@$(MAKE) $(PARALLEL) binary
	tests/bench/run $(BENCH_FLAGS)

install: all
	tools/package install $(BUILD)/ksweep '$(DESTDIR)$(PREFIX)'

uninstall:
	tools/package uninstall '$(DESTDIR)$(PREFIX)'

deb: all
	@tools/package deb $(BUILD)/ksweep $(BUILD)

$(BUILD)/sysroot:
	@tools/conda-install $@ sysroot_linux-$(subst x86_64,64,$(shell uname -m))=2.28

# With DIST_SYSROOT empty, the tarball needs the glibc of this machine.
DIST_SYSROOT ?= $(abspath $(BUILD))/sysroot/$(shell uname -m)-conda-linux-gnu/sysroot
DIST_BUILD = $(if $(DIST_SYSROOT),$(BUILD)/dist,$(BUILD))
DIST_CC = $(CC) $(if $(DIST_SYSROOT),--sysroot=$(DIST_SYSROOT) -B$(DIST_SYSROOT)/usr/lib64 \
	-L$(DIST_SYSROOT)/usr/lib64 -L$(DIST_SYSROOT)/lib64 -idirafter /usr/include)

dist: $(if $(DIST_SYSROOT),$(BUILD)/sysroot)
	@tools/install-packages build
	@$(MAKE) $(PARALLEL) BUILD=$(DIST_BUILD) CC='$(strip $(DIST_CC))' binary
	@tools/package dist $(DIST_BUILD)/ksweep $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(wildcard $(BUILD)/tests/*/*.d)
