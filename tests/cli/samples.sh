#!/usr/bin/env bash
# The files in samples/ and configs/.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_samples_pass_on_every_kernel() {
    for kernel in $(kernels); do
        for sample in "$SOURCE_DIR"/samples/*.yaml; do
            can_run "$sample" || continue
            run --kernel "$kernel" --check "$sample"
            exits 0
            grep -qx '[1-9][0-9]* passed, 0 failed' out || fail "$sample checked nothing"
        done
        run --kernel "$kernel" --check \
            "$SOURCE_DIR"/samples/{bad_queries,lookups,moves,notations,published,regions,tables,tree}.yaml
        equal "$(tail -n 1 out)" '14 passed, 0 failed'
    done
}

test_the_generated_samples_are_what_the_reference_gives() {
    built tests/support/write_samples .
    # Its degrees follow the machine's libm in the last place; the check above allows for that.
    rm notations.yaml
    for file in *; do
        same "$file" "$SOURCE_DIR/samples/$file"
    done
}

test_every_config_runs() {
    cp -r --no-preserve=mode "$SOURCE_DIR"/{configs,samples} .
    for config in configs/*.yaml; do
        can_run "$config" || continue
        run "$config"
        exits 0
        [ -s out ] || fail "$config printed nothing"
    done
    run configs/jobs.yaml
    has out ',424,ok,'
}

test_the_configs_of_a_sheet_and_of_steps_pass_their_checks() {
    run --check "$SOURCE_DIR"/configs/{sheet,steps}.yaml
    exits 0
    has out '2 passed, 0 failed'
}

run_tests
