#!/usr/bin/env bash
# A job file that is JSON means what JSON says, and a shape in one means what YAML says.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_strings_come_through_unchanged() {
    for odd in '\x7f' '\xc2\x80' '\xc2\x85' '\xc2\x9f' ' \xe2\x80\xa8 ' '\xe2\x80\xa9' '\xef\xbb\xbf' \
        '\xef\xbf\xbe' '\xef\xbf\xbf' '\xf0\x9f\x8f\xa0'; do
        printf -v id 'a%bb' "$odd"
        query="{\"id\":\"$id\",\"quadkey\":\"1\"}"
        for text in "{\"queries\":[$query,$query]}" "[$query,$query]" "$query"$'\n'"$query"; do
            lines "$text" | dd bs=1 status=none | run - --keep id
            gives id "$id" "$id"
        done
    done
    job '{"output":"“a”.csv","keep":["result"],"queries":[{"quadkey":"1"}]}'
    holds '“a”.csv' result 1
}

test_an_odd_character_does_not_count_as_a_line() {
    job $'[{"id":"\xc2\x85\xe2\x80\xa8","quadkey":"1"},' '{"quadkey":"9"}]'
    says job.yaml:2:
}

# Python's parser vouches for each text, in which seeded white space stands between all the tokens.
test_the_layout_never_matters() {
    need python3
    python3 - <<'PYTHON'
import json, random, re
move = {"op": "move", "quadrant": "341", "dx": 2, "dy": 1}
odd = {"x-" + "k" * 1100: [None, True, -1.5e300, {}], "id": "\U0001F3E0/", "quadkey": "0"}
job = {"x-a": move, "keep": ["id", "result"], "queries": [move, move, odd, move]}
tokens = re.findall(r'"[^"]*"|[][{}:,]|[^][{}:,\s]+', json.dumps(job))
gaps = ["", "", "", " ", "\t", "\n", "\r\n", "\r", "\n\t\n", " " * 1100]
random.seed(1)
for number in range(100):
    text = "".join(random.choice(gaps) + token for token in tokens + [""])
    assert json.loads(text) == job
    with open(f"{number}.json", "w", newline="") as file:
        file.write(text)
PYTHON
    run ./*.json --no-header
    exits 0
    equal "$(sort out | uniq -c | xargs)" $'100 1,424 100 2,424 100 4,424 100 \xf0\x9f\x8f\xa0/,0'
}

test_an_object_on_a_line_of_its_own_may_be_part_of_a_job() {
    job '{"x-example":' '{"quadkey":"2"}' ',"keep":["result"],"queries":[{"quadkey":"1"}]}'
    gives result 1
}

# At depth 3 a cell is 45 degrees wide, and the rows next to the equator end near 41 degrees.
test_a_shape_takes_the_numbers_of_yaml() {
    need_library yajl
    for pair in '+10.5, 50.=120' '.5, -.5=300' '010, 5.e+1=120' '0x2E, 0o12=123' '-00.5, +.5E1=033'; do
        job "- {op: cover, depth: 3, shape: {type: Point, name: 1st, coordinates: [${pair%=*}]}}"
        exits 0
        has out ",${pair#*=},ok,"
    done
    for bad in 1e . 1.2.3 0x .inf "'5'"; do
        job "- {op: cover, depth: 3, shape: {type: Point, coordinates: [$bad, 5]}}"
        exits 1
    done
}

test_a_shape_takes_merges() {
    need_library yajl
    job 'x-a: &a {type: Point, coordinates: [10, 50]}' 'x-b: &b {coordinates: [-10, 50]}' \
        'op: cover' 'depth: 1' 'keep: [result]' queries: '- shape: {<<: *a}' \
        '- shape: {<<: *a, coordinates: [10, -50]}' '- shape: {coordinates: [-10, -50], <<: *a}' \
        '- shape: {<<: [*b, *a]}'
    gives result 1 3 2 0
}

run_tests
