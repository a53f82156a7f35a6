# The tests and their data, for Makefile.am.

support_sources = \
	tests/support/csv_twins.c \
	tests/support/json_twins.c \
	tests/support/json_twins.h \
	tests/support/memory_run.c \
	tests/support/memory_run.h \
	tests/support/random.h \
	tests/support/random_shapes.c \
	tests/support/random_shapes.h \
	tests/support/reference.c \
	tests/support/reference.h \
	tests/support/shape_twins.c \
	tests/support/shape_twins.h \
	tests/support/spelling.c \
	tests/support/spelling.h \
	tests/support/twins.h \
	tests/support/value_twins.c \
	tests/support/written_path.h

unit_tests = \
	tests/unit/arrival_test \
	tests/unit/baseline_test \
	tests/unit/box_test \
	tests/unit/cell_test \
	tests/unit/csv_test \
	tests/unit/fast_items_test \
	tests/unit/fold_test \
	tests/unit/generate_test \
	tests/unit/interleave_test \
	tests/unit/json_parser_test \
	tests/unit/json_table_test \
	tests/unit/kernel_test \
	tests/unit/match_test \
	tests/unit/mercator_test \
	tests/unit/number_test \
	tests/unit/paths_test \
	tests/unit/pipeline_test \
	tests/unit/row_writing_test \
	tests/unit/shape_cover_test \
	tests/unit/shape_geos_test \
	tests/unit/shape_reader_test \
	tests/unit/source_test \
	tests/unit/table_test \
	tests/unit/text_test \
	tests/unit/tree_test \
	tests/unit/values_test

command_tests = \
	tests/cli/bad_rows.sh \
	tests/cli/centroids.sh \
	tests/cli/checks.sh \
	tests/cli/columns.sh \
	tests/cli/compression.sh \
	tests/cli/destinations.sh \
	tests/cli/dialects.sh \
	tests/cli/explain.sh \
	tests/cli/faults.sh \
	tests/cli/flags.sh \
	tests/cli/formats_in.sh \
	tests/cli/formats_out.sh \
	tests/cli/generate.sh \
	tests/cli/groups.sh \
	tests/cli/headers.sh \
	tests/cli/install.sh \
	tests/cli/interleave.sh \
	tests/cli/job_files.sh \
	tests/cli/json_jobs.sh \
	tests/cli/judge.sh \
	tests/cli/limits.sh \
	tests/cli/manual.sh \
	tests/cli/measures.sh \
	tests/cli/offsets.sh \
	tests/cli/operations.sh \
	tests/cli/pipes.sh \
	tests/cli/plots.sh \
	tests/cli/regions.sh \
	tests/cli/releases.sh \
	tests/cli/reports.sh \
	tests/cli/rollups.sh \
	tests/cli/samples.sh \
	tests/cli/schema.sh \
	tests/cli/shapes.sh \
	tests/cli/sheets.sh \
	tests/cli/steps.sh \
	tests/cli/tables.sh \
	tests/cli/values.sh

fuzz_targets = \
	tests/fuzz/csv_fuzz \
	tests/fuzz/job_fuzz \
	tests/fuzz/json_fuzz \
	tests/fuzz/pattern_fuzz \
	tests/fuzz/shape_fuzz \
	tests/fuzz/value_fuzz

test_data = \
	tests/bench/bit_steps.py \
	tests/bench/builds.py \
	tests/bench/cliffs.py \
	tests/bench/duckdb_peer.py \
	tests/bench/peers.py \
	tests/bench/polars_peer.py \
	tests/bench/rasterio_peer.py \
	tests/bench/run.py \
	tests/bench/scale.py \
	tests/bench/shapely_peer.py \
	tests/bench/tile_cover_peer.js \
	tests/bench/timing.py \
	tests/bench/workloads.py \
	tests/fuzz/fuzz.h \
	tests/fuzz/words.dict \
	tests/support/areas.py \
	tests/support/check_labels.py \
	tests/support/check_schema.py \
	tests/support/one_case.c \
	tests/support/one_case.py \
	tests/support/groups.py \
	tests/support/interleaved.py \
	tests/support/mixed_queries.py \
	tests/support/roll_ups.py \
	tests/support/run_examples.py \
	tests/support/solutions.py \
	tests/support/spark_session.py \
	tests/support/step_chains.py \
	tests/fuzz/seeds \
	tests/vectors \
	tests/releases \
	tests/cli/lib.sh \
	tests/cli/spark.sh

# A test that runs jobs in memory has the linker send these calls to tests/support/memory_run.c.
in_memory = -Wl,--wrap=source_open -Wl,--wrap=output_open -Wl,--wrap=output_write
tests_unit_arrival_test_LDFLAGS = $(in_memory) -Wl,--wrap=read
tests_unit_fast_items_test_LDFLAGS = $(in_memory) -Wl,--wrap=yaml_parser_parse
tests_unit_row_writing_test_LDFLAGS = $(in_memory)
tests_unit_table_test_LDFLAGS = $(in_memory)
tests_fuzz_csv_fuzz_LDFLAGS = -fsanitize=fuzzer $(in_memory)
tests_fuzz_job_fuzz_LDFLAGS = -fsanitize=fuzzer $(in_memory)
tests_fuzz_json_fuzz_LDFLAGS = -fsanitize=fuzzer $(in_memory)
tests_fuzz_pattern_fuzz_LDFLAGS = -fsanitize=fuzzer $(in_memory)
tests_fuzz_shape_fuzz_LDFLAGS = -fsanitize=fuzzer $(in_memory)
tests_fuzz_value_fuzz_LDFLAGS = -fsanitize=fuzzer $(in_memory)
