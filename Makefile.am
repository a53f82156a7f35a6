ACLOCAL_AMFLAGS = -I build-aux/generated
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/tests
# Without contraction, every CPU computes the same tile edges.
AM_CFLAGS = -std=c11 -ffp-contract=off -ftree-vectorize -pthread \
	-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings $(WERROR)

include $(srcdir)/src/local.mk
include $(srcdir)/tests/local.mk
include $(srcdir)/docs/local.mk

# The library

lib_LTLIBRARIES = libquadbatch.la
include_HEADERS = include/quadbatch.h
libquadbatch_la_SOURCES =
libquadbatch_la_LIBADD = libcore.la
libquadbatch_la_LDFLAGS = -version-info 3:0:2 -no-undefined -export-symbols-regex '^qb_'

# The program and the tests link this copy, so they are real programs and not libtool wrappers.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(core_sources)
libcore_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition

# The program

noinst_LIBRARIES = libprogram.a
libprogram_a_SOURCES = $(program_sources)
libprogram_a_LIBADD = $(libkernel_a_OBJECTS)

# The kernels' loops have such short bodies that unrolling pays. Elsewhere it only adds size.
# This library is never made: it gives its objects their own flags.
EXTRA_LIBRARIES = libkernel.a
libkernel_a_SOURCES = $(kernel_sources)
libkernel_a_CFLAGS = $(AM_CFLAGS) -funroll-loops

if HAVE_AVX2
libkernel_a_SOURCES += src/kernel/avx2.c
endif

if HAVE_NEON
libkernel_a_SOURCES += src/kernel/neon.c
endif

bin_PROGRAMS = quadbatch
quadbatch_SOURCES = src/cli/main.c
quadbatch_LDADD = libprogram.a libcore.la $(YAML_LIBS)

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = quadbatch.pc

dist_man_MANS = docs/quadbatch.1
dist_doc_DATA = README.md $(manual_pages)
dist_pkgdata_DATA = configs/job.schema.json
exampleconfigsdir = $(docdir)/examples/configs
dist_exampleconfigs_DATA = $(config_files) configs/job.schema.json
examplesamplesdir = $(docdir)/examples/samples
dist_examplesamples_DATA = $(sample_files)
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = scripts/completion/quadbatch

# The installed pages share one folder, with the examples below it, so their links are changed.
install-data-hook:
	for page in $(dist_doc_DATA); do \
	    case $$page in *.md) ;; *) continue ;; esac; \
	    sed -e 's|](\.\./|](|g' -e 's|](docs/|](|g' -e 's|](configs|](examples/configs|g' \
	        -e 's|](samples|](examples/samples|g' \
	        "$(srcdir)/$$page" >"$(DESTDIR)$(docdir)/$${page##*/}" || exit; \
	done

# The tests. Each program and script reports in TAP.

LDADD = tests/libsupport.a $(quadbatch_LDADD) $(CUNIT_LIBS)

check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_SOURCES = $(support_sources)
check_PROGRAMS = tests/support/list_names tests/support/write_samples

if HAVE_CUNIT
tests_libsupport_a_SOURCES += tests/support/check.c tests/support/check.h
check_PROGRAMS += $(unit_tests)
TESTS = $(unit_tests) $(command_tests)
else
check-local:
	@echo 'CUnit is missing; install the package libcunit1-dev and run configure again' >&2; exit 1
endif

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/generated/tap-driver.sh
LOG_COMPILER = $(RUNNER)
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export SOURCE_DIR='$(abs_srcdir)' BUILD_DIR='$(abs_builddir)' \
	RUNNER='$(RUNNER)' CC='$(CC)' CFLAGS='$(CFLAGS)';

samples: tests/support/write_samples$(EXEEXT)
	$(RUNNER) tests/support/write_samples$(EXEEXT) $(srcdir)/samples

reference: tests/support/list_names$(EXEEXT)
	$(RUNNER) tests/support/list_names$(EXEEXT) | python3 -B $(srcdir)/scripts/write_reference.py $(srcdir)

check-spark: all
	SOURCE_DIR='$(abs_srcdir)' BUILD_DIR='$(abs_builddir)' bash $(srcdir)/tests/cli/spark.sh

# The benchmark

bench_programs = tests/bench/generate tests/bench/plain_solution tests/bench/yaml_events
tests_bench_generate_LDADD =
tests_bench_plain_solution_LDADD =
tests_bench_yaml_events_LDADD = $(YAML_LIBS)

bench: all $(bench_programs)
	python3 -B $(srcdir)/tests/bench/run.py $(BENCH)

EXTRA_PROGRAMS = $(fuzz_targets) $(bench_programs)
CLEANFILES = $(EXTRA_PROGRAMS)
.PHONY: samples reference check-spark bench

EXTRA_DIST = \
	autogen.sh \
	scripts/fuzz scripts/lib.sh scripts/run scripts/spark_job.py scripts/test \
	scripts/job_schema.py scripts/write_reference.py \
	$(command_tests) $(test_data)
