ACLOCAL_AMFLAGS = -I build-aux/generated
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/tests
# Without contraction, every CPU computes the same tile edges. The batch loops have such short
# bodies that unrolling pays.
AM_CFLAGS = -std=c11 -ffp-contract=off -funroll-loops -ftree-vectorize -pthread \
	-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings $(WERROR)

# The library

core_sources = \
	src/core/bits.h \
	src/core/cell.c src/core/cell.h \
	src/core/cover.c \
	src/core/curves.c \
	src/core/digits.c \
	src/core/hilbert.h \
	src/core/mercator.c \
	src/core/ranges.c \
	src/core/tile_ids.c \
	src/core/tree.c \
	src/core/walk.h

lib_LTLIBRARIES = libquadbatch.la
include_HEADERS = include/quadbatch.h
libquadbatch_la_SOURCES =
libquadbatch_la_LIBADD = libcore.la
libquadbatch_la_LDFLAGS = -version-info 1:0:0 -no-undefined -export-symbols-regex '^qb_'

# The program and the tests link this copy, so they are real programs and not libtool wrappers.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(core_sources)
libcore_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition

# The program

noinst_LIBRARIES = libprogram.a
libprogram_a_SOURCES = \
	src/text/buffer.c src/text/buffer.h \
	src/text/decimal.h \
	src/text/memory.c src/text/memory.h \
	src/text/parse.c src/text/parse.h \
	src/text/print.c src/text/print.h \
	src/text/problem.c src/text/problem.h \
	src/text/span.c src/text/span.h \
	src/text/suggest.c src/text/suggest.h \
	src/text/utf8.c src/text/utf8.h \
	src/text/word.h \
	src/kernel/cell_loops.h \
	src/kernel/kernel.c src/kernel/kernel.h \
	src/kernel/loops.h \
	src/kernel/number_loops.h \
	src/kernel/portable.c \
	src/kernel/primitives.h \
	src/kernel/text_loops.h \
	src/io/csv.c src/io/csv.h \
	src/io/csv_stream.c src/io/csv_stream.h \
	src/io/output.c src/io/output.h \
	src/io/path.c src/io/path.h \
	src/io/pipeline.c src/io/pipeline.h \
	src/io/source.c src/io/source.h \
	src/io/temporary.c src/io/temporary.h \
	src/query/batch.c src/query/batch.h \
	src/query/cell_tally.c src/query/cell_tally.h \
	src/query/column.c \
	src/query/key.c src/query/key.h \
	src/query/notation.c src/query/notation.h \
	src/query/operation.c src/query/operation.h \
	src/query/plan.c src/query/plan.h \
	src/query/results.h \
	src/query/notations/degrees.c \
	src/query/notations/digits.c \
	src/query/notations/grid.c \
	src/query/notations/indexes.c \
	src/query/operations/children.c \
	src/query/operations/compact.c \
	src/query/operations/convert.c \
	src/query/operations/count.c \
	src/query/operations/cover.c \
	src/query/operations/move.c \
	src/query/operations/neighbors.c \
	src/query/operations/parent.c \
	src/query/operations/ranges.c \
	src/plot/draw_axes.c \
	src/plot/draw_cells.c \
	src/plot/draw_queries.c \
	src/plot/marks.c src/plot/marks.h \
	src/plot/plot.c src/plot/plot.h \
	src/plot/scene.h \
	src/plot/svg.c src/plot/svg.h \
	src/plot/view.c src/plot/view.h \
	src/job/answer.c src/job/answer.h \
	src/job/baseline.c src/job/baseline.h \
	src/job/binding.c src/job/binding.h \
	src/job/delivery.c src/job/delivery.h \
	src/job/files.c src/job/files.h \
	src/job/flag_job.c src/job/flag_job.h \
	src/job/job.c src/job/job.h \
	src/job/judge.c src/job/judge.h \
	src/job/list.c src/job/list.h \
	src/job/match.c src/job/match.h \
	src/job/observer.c src/job/observer.h \
	src/job/parcel.c src/job/parcel.h \
	src/job/query_list.c src/job/query_list.h \
	src/job/run.c src/job/run.h \
	src/job/settings.c src/job/settings.h \
	src/job/shapes.c src/job/shapes.h \
	src/job/table.c src/job/table.h \
	src/job/table_head.c src/job/table_head.h \
	src/job/table_layout.c src/job/table_layout.h \
	src/job/table_read.c \
	src/job/table_worker.h \
	src/job/table_write.c \
	src/job/verdict.c src/job/verdict.h \
	src/jobfile/anchors.c src/jobfile/anchors.h \
	src/jobfile/document.c src/jobfile/document.h \
	src/jobfile/event.h \
	src/jobfile/events.c src/jobfile/events.h \
	src/jobfile/feeder.c src/jobfile/feeder.h \
	src/jobfile/job_file.c src/jobfile/job_file.h \
	src/jobfile/json_escapes.c src/jobfile/json_escapes.h \
	src/jobfile/lane.c src/jobfile/lane.h \
	src/jobfile/lane_keys.c src/jobfile/lane_keys.h \
	src/jobfile/query_reader.c src/jobfile/query_reader.h \
	src/jobfile/setting_reader.c src/jobfile/setting_reader.h \
	src/jobfile/syntax_errors.c src/jobfile/syntax_errors.h \
	src/cli/console.c src/cli/console.h \
	src/cli/help.c src/cli/help.h \
	src/cli/options.c src/cli/options.h \
	src/cli/process.c src/cli/process.h \
	src/cli/progress.c src/cli/progress.h

if HAVE_AVX2
AM_CPPFLAGS += -DHAVE_AVX2_KERNEL
libprogram_a_SOURCES += src/kernel/avx2.c
endif

bin_PROGRAMS = quadbatch
quadbatch_SOURCES = src/cli/main.c
quadbatch_LDADD = libprogram.a libcore.la $(YAML_LIBS)

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = quadbatch.pc

dist_man_MANS = docs/quadbatch.1
dist_doc_DATA = \
	docs/architecture.md docs/checks.md docs/command-line.md docs/install.md docs/job-files.md \
	docs/library.md docs/limits.md docs/notations.md docs/operations.md docs/pipelines.md \
	docs/plots.md docs/spark.md docs/speed.md docs/tables.md docs/tutorial.md
dist_pkgdata_DATA = configs/job.schema.json
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = scripts/completion/quadbatch

# The tests. Each program and script reports in TAP.

unit_tests = \
	tests/unit/box_test \
	tests/unit/cell_test \
	tests/unit/csv_test \
	tests/unit/fold_test \
	tests/unit/kernel_test \
	tests/unit/lane_test \
	tests/unit/match_test \
	tests/unit/mercator_test \
	tests/unit/number_test \
	tests/unit/pipeline_test \
	tests/unit/table_test \
	tests/unit/text_test \
	tests/unit/tree_test

command_tests = \
	tests/cli/bad_rows.sh \
	tests/cli/checks.sh \
	tests/cli/dialects.sh \
	tests/cli/faults.sh \
	tests/cli/flags.sh \
	tests/cli/install.sh \
	tests/cli/job_files.sh \
	tests/cli/limits.sh \
	tests/cli/manual.sh \
	tests/cli/operations.sh \
	tests/cli/pipes.sh \
	tests/cli/plots.sh \
	tests/cli/releases.sh \
	tests/cli/samples.sh \
	tests/cli/tables.sh

support_sources = \
	tests/support/csv_twins.c \
	tests/support/memory_run.c tests/support/memory_run.h \
	tests/support/random.h \
	tests/support/reference.c tests/support/reference.h \
	tests/support/spelling.c tests/support/spelling.h \
	tests/support/twins.h \
	tests/support/value_twins.c

# See tests/support/memory_run.h.
in_memory = -Wl,--wrap=source_open,--wrap=output_open,--wrap=output_write

LDADD = tests/libsupport.a $(quadbatch_LDADD) $(CUNIT_LIBS)
tests_unit_lane_test_LDFLAGS = $(in_memory),--wrap=yaml_parser_parse
tests_unit_table_test_LDFLAGS = $(in_memory)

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

check-spark: all
	SOURCE_DIR='$(abs_srcdir)' BUILD_DIR='$(abs_builddir)' bash $(srcdir)/tests/cli/spark.sh

# Built by scripts/fuzz.
fuzz_targets = tests/fuzz/csv_fuzz tests/fuzz/job_fuzz tests/fuzz/value_fuzz
tests_fuzz_csv_fuzz_LDFLAGS = $(in_memory) -fsanitize=fuzzer
tests_fuzz_job_fuzz_LDFLAGS = $(in_memory) -fsanitize=fuzzer
tests_fuzz_value_fuzz_LDFLAGS = $(in_memory) -fsanitize=fuzzer

# The benchmark

bench_programs = tests/bench/generate tests/bench/plain_solution tests/bench/yaml_events
tests_bench_generate_LDADD =
tests_bench_plain_solution_LDADD =
tests_bench_yaml_events_LDADD = $(YAML_LIBS)

bench: all $(bench_programs)
	python3 $(srcdir)/tests/bench/run.py $(BENCH)

EXTRA_PROGRAMS = $(fuzz_targets) $(bench_programs)
CLEANFILES = $(EXTRA_PROGRAMS)
.PHONY: samples check-spark bench

# Files are named one by one, so that a stray output is never shipped.
EXTRA_DIST = \
	README.md autogen.sh docs/cover.svg \
	configs/check.yaml configs/counts.yaml configs/jobs.yaml configs/notations.yaml \
	configs/plot.yaml configs/regions.yaml configs/table.yaml configs/tree.yaml \
	samples/bad_queries.yaml samples/lookups.yaml samples/moves.yaml samples/notations.yaml \
	samples/published.yaml samples/regions.yaml samples/tables.yaml samples/tree.yaml \
	samples/bad_rows.csv samples/bad_rows.expected.csv \
	samples/lookups.csv samples/lookups.expected.csv \
	samples/moves.csv samples/moves.expected.csv \
	samples/points.csv samples/points.expected.csv \
	samples/compact.expected.csv samples/counts.expected.csv \
	scripts/fuzz scripts/lib.sh scripts/run scripts/spark_job.py scripts/test \
	$(command_tests) tests/cli/lib.sh tests/cli/spark.sh \
	tests/bench/bit_steps.py tests/bench/cliffs.py tests/bench/duckdb_peer.py \
	tests/bench/polars_peer.py tests/bench/run.py tests/bench/timing.py \
	tests/fuzz/fuzz.h tests/fuzz/words.dict \
	tests/fuzz/seeds/csv/moves tests/fuzz/seeds/csv/points tests/fuzz/seeds/job/jobs \
	tests/fuzz/seeds/job/json tests/fuzz/seeds/job/list \
	tests/fuzz/seeds/value/values \
	tests/support/check_schema.py tests/support/run_examples.py \
	tests/releases \
	tests/vectors/README.md tests/vectors/baekjoon_1074.csv tests/vectors/tiles.csv
