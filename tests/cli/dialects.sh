#!/usr/bin/env bash
# Tables as people save them.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

clean() {
    lines name,lon,lat Seattle,-122.3321,47.6062 'Zürich,8.5417,47.3769' Sydney,151.2093,-33.8688
}

# Converts standard input, as a file and from a pipe that gives a few bytes at a time.
convert() {
    cat >saved
    dd if=saved bs=3 status=none | run convert --depth 12
    mv out piped
    run convert --depth 12 saved
    same out piped
}

gives_the_clean_answer() {
    convert
    exits 0
    holds out name,lon,lat,quadkey Seattle,-122.3321,47.6062,021230030220 \
        'Zürich,8.5417,47.3769,120221122021' Sydney,151.2093,-33.8688,311230133002
}

test_boms_and_line_ends() {
    { printf '\xef\xbb\xbf' && clean | sed 's/$/\r/'; } | gives_the_clean_answer
    clean | tr '\n' '\r' | gives_the_clean_answer
    clean | sed '2s/$/\r/' | head -c -1 | gives_the_clean_answer
    holds err
}

test_utf16() {
    { printf '\xff\xfe' && clean | tr , '\t' | iconv -f UTF-8 -t UTF-16LE; } | gives_the_clean_answer
    { printf '\xfe\xff' && clean | iconv -f UTF-8 -t UTF-16BE; } | gives_the_clean_answer
    clean | iconv -f UTF-8 -t UTF-16LE | convert
    refuses 'without a BOM'
}

test_delimiters_are_detected_or_declared() {
    for delimiter in ';' '|' '\t'; do
        clean | tr , "$delimiter" | gives_the_clean_answer
    done
    { echo 'sep=:' && clean | tr , :; } | gives_the_clean_answer
    clean | sed 's/[^,]*/"&"/g' | gives_the_clean_answer
    holds err
}

test_a_space_can_be_named() {
    lines 'name quadkey' '"a b" 1' | run convert --delimiter space --to tile
    gives name,quadkey,tile 'a b,1,1/1/0'
    table 'name,quadkey a,1' convert --output-delimiter space --to tile
    gives 'name quadkey tile' 'a 1 1/1/0'
}

test_title_lines_and_blank_rows_are_dropped_with_one_note() {
    { lines 'Cities; "our" list, 2024' '' && clean | sed '2s/$/\n,,\n/' && lines '' ,,; } |
        gives_the_clean_answer
    equal "$(wc -l <err)" 1
    says '2 lines' '4 blank rows'
    { seq 49 && clean; } | gives_the_clean_answer
    { seq 50 && clean; } | convert
    exits 2
}

test_a_blank_row_holds_its_place_in_a_table_of_keys_alone() {
    lines lon,lat 1,1 , -1,1 , '' | run convert -q --depth 1
    gives lon,lat,quadkey 1,1,1 ,, -1,1,0
    lines quadkey 1 '' 2 '' '' | run convert -q --to tile
    gives quadkey,tile 1,1/1/0 , 2,1/0/1
}

test_decimal_commas() {
    lines 'name;lon;lat' 'Seattle;-122,3321;47,6062' | convert
    gives name,lon,lat,quadkey 'Seattle,"-122,3321","47,6062",021230030220'
}

test_numbers_as_pandas_and_r_write_them() {
    lines '"",quadrant,dx,dy' '"1",341.0, 2.0 ,1e+00' '"2",NA,NA,NA' '"3",424,−2,-1' | run move -q
    gives ,quadrant,dx,dy,new_quadrant '1,341.0, 2.0 ,1e+00,424' 2,NA,NA,NA, 3,424,−2,-1,341
}

test_doubtful_numbers_are_row_errors() {
    table 'quadrant;dx;dy 1;1.000;0 1;1,000;0 1;inf;0 1;0xG;0 1.2E+11;0;0' move
    exits 1
    says t.csv:{2,3,4,5,6}: spreadsheet
}

test_bytes_that_are_not_utf8_pass_through() {
    printf 'name,quadkey\nZ\xfcrich\0,1\n' | run convert --to tile
    exits 0
    printf 'name,quadkey,tile\nZ\xfcrich\0,1,1/1/0\n' | same - out
}

test_a_quote_inside_a_field_is_text() {
    table 'size,quadkey 5",1 6,2 7",3' convert --to tile
    gives size,quadkey,tile '"5""",1,1/1/0' 6,2,1/0/1 '"7""",3,1/1/1'
}

test_rows_inside_quotes_are_not_rows_wherever_a_chunk_ends() {
    { lines note,quadkey '5",1' '"x' && yes 'y,3' | head -n 200000 && lines '",2' z,0; } >t.csv
    run convert -j 3 --to tile --keep '' t.csv
    gives tile 1/1/0 1/0/1 1/0/0
    { echo note,quadkey && yes $'"a,3\r\nb"",3\n",1\r\n5",2' | head -n 400000; } | run count -j 3
    gives quadkey,count 1,100000 2,100000
}

test_a_broken_quote_names_the_line_where_it_opens() {
    table 'name,quadkey "a,1 b,2 "c,3' convert -o o.csv
    refuses t.csv:2: quote
    table 'name,quadkey a,1 "b,2 c,3' convert -o o.csv
    refuses t.csv:3: 'never closes'
    only_files t.csv
}

test_ragged_rows_are_written_whole() {
    table 'quadkey,a,b 1,x 2,x,y,z 3,x,y,,' convert --to tile
    exits 1
    holds out quadkey,a,b,tile 1,x,, '2,x,"y,z",' 3,x,y,1/1/1
    says t.csv:2: t.csv:3:
}

test_other_formats_are_named_with_the_way_in() {
    printf 'PK\3\4\24\0\0\0' | convert
    refuses xlsx
    printf 'PAR1\25\4\25\0' | convert
    refuses Parquet
    printf '\0\0\47\12\0\0\0\0' | convert
    refuses Shapefile ogr2ogr
    printf 'SQLite format 3\0\20\0' | convert
    refuses 'sqlite3 -csv' GeoPackage
    lines '<?xml version="1.0"?>' '<gpx/>' | convert
    refuses GPX ogr2ogr
    printf 'BZh11AY&SY' | convert
    refuses 'bzip2 -dc'
    lines queries: '  - {quadkey: 1}' | convert
    refuses 'job file'
}

run_tests
