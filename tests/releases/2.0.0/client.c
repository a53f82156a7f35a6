/* Calls every function that 2.0.0 added to the header. The earlier clients call the rest. */
#include <quadbatch.h>

#include <inttypes.h>
#include <stdio.h>

static void show_offset(const char *name, qb_status status, qb_offset dx, qb_offset dy)
{
    printf("%s: status %d, %s%" PRIu64 " %s%" PRIu64 "\n", name, (int)status,
           dx.negative ? "-" : "", dx.magnitude, dy.negative ? "-" : "", dy.magnitude);
}

int main(void)
{
    const uint64_t voxel[] = {100, 200, 50};
    uint64_t back[QB_MAX_AXES] = {0};
    qb_cell from = {0, 0, 0}, to = {0, 0, 0};
    qb_offset dx = {0, 0}, dy = {0, 0};
    qb_index key = {0, 0};

    printf("is 2.0 or later: %d %d\n", QB_VERSION_MAJOR >= 2, qb_version()[0] != '\0');
    printf("off the grid: status %d\n", (int)qb_cell_from_grid(3, 8, 0, &from));
    printf("from: status %d\n", (int)qb_cell_from_grid(3, 6, 0, &from));
    printf("to: status %d\n", (int)qb_cell_from_grid(3, 5, 7, &to));
    qb_status status = qb_cell_offset(from, to, &dx, &dy);
    show_offset("straight", status, dx, dy);
    status = qb_cell_offset_wrapped(from, to, &dx, &dy);
    show_offset("wrapped", status, dx, dy);

    status = qb_interleave(voxel, 3, 21, &key);
    printf("key: status %d, %" PRIu64 " %" PRIu64 "\n", (int)status, key.high, key.low);
    status = qb_deinterleave(key, 3, 21, back);
    printf("back: status %d, %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", (int)status, back[0], back[1],
           back[2]);
    printf("too narrow: status %d\n", (int)qb_interleave(voxel, 3, 7, &key));
    return 0;
}
