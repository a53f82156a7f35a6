/* The usual solution, as a peer: scanf, recursion and no checks. plain_solution move|zorder <TABLE
 */
#include <stdio.h>
#include <string.h>

typedef struct {
    long long row, col;
} place;

static long long find_index(int depth, long long row, long long col)
{
    if (depth == 0)
        return 0;
    const long long half = 1LL << (depth - 1);
    return (row / half * 2 + col / half) * half * half +
           find_index(depth - 1, row % half, col % half);
}

static place find_place(const char *digits, int length)
{
    if (length == 0)
        return (place){0, 0};
    const place above = find_place(digits, length - 1);
    const char digit = digits[length - 1];
    return (place){2 * above.row + (digit >= '3'), 2 * above.col + (digit == '1' || digit == '4')};
}

static void name_place(place at, char *digits, int length)
{
    if (length == 0)
        return;
    digits[length - 1] = "2134"[at.row % 2 * 2 + at.col % 2];
    name_place((place){at.row / 2, at.col / 2}, digits, length - 1);
}

// NOLINTBEGIN(cert-err34-c): reading with scanf is what is being measured
static void look_up_all(void)
{
    int depth;
    for (long long row, col; scanf("%d,%lld,%lld", &depth, &row, &col) == 3;)
        printf("%d,%lld,%lld,%lld\n", depth, row, col, find_index(depth, row, col));
}

static void move_all(void)
{
    char from[64];
    for (long long dx, dy; scanf(" %62[1-4],%lld,%lld", from, &dx, &dy) == 3;) {
        char to[64] = "-1";
        const int depth = (int)strlen(from);
        const place start = find_place(from, depth), end = {start.row - dy, start.col + dx};
        if (end.row >= 0 && end.col >= 0 && end.row < 1LL << depth && end.col < 1LL << depth)
            name_place(end, to, depth);
        printf("%s,%lld,%lld,%s\n", from, dx, dy, to);
    }
}
// NOLINTEND(cert-err34-c)

int main(int argc, char **argv)
{
    char header[64];
    if (argc != 2 || scanf("%63s", header) != 1)
        return 1;
    const int moves = strcmp(argv[1], "move") == 0;
    printf("%s,%s\n", header, moves ? "new_quadrant" : "zorder");
    (moves ? move_all : look_up_all)();
    return 0;
}
