// The `cover` workload in @mapbox/tile-cover: node tile_cover_peer.js DEPTH IN >OUT
const {readFileSync, writeFileSync} = require('node:fs');
const {indexes} = require('@mapbox/tile-cover');

const [depth, source] = process.argv.slice(2);
const limits = {min_zoom: Number(depth), max_zoom: Number(depth)};

writeFileSync(1, 'name,quadkey\n');
for (const feature of JSON.parse(readFileSync(source, 'utf8')).features) {
    const lead = `${feature.properties.name},`;
    writeFileSync(1, lead + indexes(feature.geometry, limits).join(`\n${lead}`) + '\n');
}
