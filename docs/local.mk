# The manual and the examples that are installed with it, for Makefile.am.

manual_pages = \
	docs/architecture.md \
	docs/changelog.md \
	docs/checks.md \
	docs/command-line.md \
	docs/cover.svg \
	docs/formats.md \
	docs/install.md \
	docs/job-file-syntax.md \
	docs/job-files.md \
	docs/library.md \
	docs/limits.md \
	docs/move.svg \
	docs/notations.md \
	docs/operations.md \
	docs/pipelines.md \
	docs/plots.md \
	docs/recipes.md \
	docs/roll-ups.md \
	docs/shapes.md \
	docs/sheets.md \
	docs/spark.md \
	docs/speed.md \
	docs/steps.md \
	docs/tables.md \
	docs/testing-your-code.md \
	docs/tutorial.md \
	docs/z-order-keys.md \
	docs/zorder.svg

config_files = \
	configs/check.yaml \
	configs/counts.yaml \
	configs/formats.yaml \
	configs/jobs.yaml \
	configs/notations.yaml \
	configs/plot.yaml \
	configs/regions.yaml \
	configs/roll-up.yaml \
	configs/shapes.yaml \
	configs/sheet.yaml \
	configs/steps.yaml \
	configs/table.yaml \
	configs/tree.yaml

sample_files = \
	samples/bad_queries.yaml \
	samples/bad_rows.csv \
	samples/bad_rows.expected.csv \
	samples/compact.expected.csv \
	samples/counts.expected.csv \
	samples/footprints.csv \
	samples/formats.yaml \
	samples/lookups.csv \
	samples/lookups.expected.csv \
	samples/lookups.jsonl \
	samples/lookups.yaml \
	samples/moves.csv \
	samples/moves.expected.csv \
	samples/moves.yaml \
	samples/notations.yaml \
	samples/points.csv \
	samples/points.expected.csv \
	samples/published.yaml \
	samples/quarters.expected.csv \
	samples/quarters.csv \
	samples/regions.yaml \
	samples/requests.expected.csv \
	samples/requests.log \
	samples/rollups.yaml \
	samples/service_area.geojson \
	samples/shapes.yaml \
	samples/sheet.csv \
	samples/sheet.expected.csv \
	samples/sheet.yaml \
	samples/speeds.csv \
	samples/speeds.expected.csv \
	samples/steps.csv \
	samples/steps.expected.csv \
	samples/steps.yaml \
	samples/tables.yaml \
	samples/tile_index.csv \
	samples/track.wkt \
	samples/tree.yaml \
	samples/trips.csv \
	samples/zones.expected.csv \
	samples/zones.geojson
