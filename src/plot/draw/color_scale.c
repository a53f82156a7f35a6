#include "plot/draw/color_scale.h"

#include "text/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STOPS = 5 };

/* Lightness falls steadily from yellow to purple, so the order survives any colour blindness and
 * the highest values stand out on white. */
static const double rising[STOPS][3] = {
    {240, 200, 30}, {94, 201, 98}, {33, 145, 140}, {59, 82, 139}, {68, 1, 84}};

/* Blue, pale yellow and red, which colour-blind readers can also tell apart. */
static const double diverging[STOPS][3] = {
    {40, 80, 160}, {125, 180, 215}, {245, 232, 170}, {240, 140, 80}, {170, 20, 40}};

/* Values are skewed if the largest in size is this many times the middle one. */
enum { SKEW = 10 };

/* A scale diverges if its shorter side of 0 is at least this part of the longer. */
static const double least_balance = 0.25;

static double stretch(const color_scale *self, double value)
{
    /* Halved, so that the difference of any two is finite. */
    return self->kind == SCALE_LINEAR ? value / 2
           : self->kind == SCALE_LOG  ? log(value)
                                      : asinh(value / self->unit);
}

static int compare_sizes(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

color_scale color_scale_fit(const cell_table *cells)
{
    color_scale self = {.least = NAN, .most = NAN, .is_whole = true};
    double *sizes = allocate(cells->count + 1, sizeof *sizes);
    size_t count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const double value = cells->items[i].value;
        if (cells->items[i].holds_others)
            continue;
        self.has_missing |= isnan(value);
        self.is_whole &= isnan(value) || value == floor(value);
        self.least = fmin(self.least, value);
        self.most = fmax(self.most, value);
        if (fabs(value) > 0)
            sizes[count++] = fabs(value);
    }
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    if (count > 0 && sizes[count - 1] / SKEW >= sizes[(count - 1) / 2]) {
        self.kind = self.least > 0 ? SCALE_LOG : SCALE_SIGNED_LOG;
        self.unit = fmax(sizes[count / 10], sizes[count - 1] * 1e-15);
    }
    free(sizes);
    const double below = -stretch(&self, self.least), above = stretch(&self, self.most);
    self.is_diverging =
        self.least < 0 && self.most > 0 && fmin(below, above) >= least_balance * fmax(below, above);
    return self;
}

double color_scale_share(const color_scale *self, double value)
{
    const double from = stretch(self, self->least), range = stretch(self, self->most) - from;
    return range > 0 ? (stretch(self, value) - from) / range : 0.5;
}

double color_scale_value(const color_scale *self, double share)
{
    const double at = stretch(self, self->least) * (1 - share) + stretch(self, self->most) * share;
    return self->kind == SCALE_LINEAR ? at * 2
           : self->kind == SCALE_LOG  ? exp(at)
                                      : sinh(at) * self->unit;
}

color color_of(const color_scale *scale, double value)
{
    if (isnan(value))
        return (color){"#b0b0b0", false};
    const double share =
        scale->is_diverging
            ? 0.5 + stretch(scale, value) / stretch(scale, fmax(-scale->least, scale->most)) / 2
            : color_scale_share(scale, value);
    const double(*stops)[3] = scale->is_diverging ? diverging : rising;
    const double place = fmin(fmax(share, 0), 1) * (STOPS - 1);
    const size_t below = smaller((size_t)place, STOPS - 2);
    uint8_t parts[3];
    for (size_t i = 0; i < 3; i++)
        parts[i] = (uint8_t)lround(stops[below][i] + (stops[below + 1][i] - stops[below][i]) *
                                                         (place - (double)below));
    color found = {.is_dark = 0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2] < 125};
    snprintf(found.text, sizeof found.text, "#%02x%02x%02x", parts[0], parts[1], parts[2]);
    return found;
}
