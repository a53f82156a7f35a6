#include "notation/template.h"

#include "text/memory.h"
#include "text/print.h"

#include <stdlib.h>

/* Text is copied in whole blocks, which may reach this far past its end. */
enum { COPY_SLACK = 32 };

static void describe_part(notation *path, const path_part *part)
{
    if (part->kind == PART_TEXT) {
        path->columns[0].width += part->text.size;
    } else if (part->kind == PART_NOTATION) {
        path->columns[0].width += notation_width(part->notation);
        path->deepest = (unsigned)smaller(path->deepest, part->notation->deepest);
    } else {
        path->columns[0].width += INTEGER_WIDTH + 1;
    }
}

static void print_paths(results *out, const struct kernel *kernel, char separator)
{
    path_template_write(out->template, out, kernel, separator);
}

path_template *path_template_new(span text, problem *why)
{
    path_template *self = allocate(1, sizeof *self);
    if (!path_form_parse(&self->form, text, "template", why)) {
        path_template_free(self);
        return NULL;
    }
    const path_part *parts = self->form.parts;
    const bool is_key =
        self->form.count == 1 && parts->notation && notation_hides_root(parts->notation);
    self->notation = (notation){
        .name = "path",
        .deepest = QB_MAX_DEPTH,
        .columns = {{"path", is_key ? COLUMN_DIGITS : COLUMN_TEXT, COPY_SLACK, print_paths}},
    };
    for (size_t i = 0; i < self->form.count; i++)
        describe_part(&self->notation, &parts[i]);
    return self;
}

void path_template_free(path_template *self)
{
    if (self)
        path_form_free(&self->form);
    free(self);
}

/* Like a column, a placeholder is written with a separator after it. */
static void write_placeholder(const path_part *part, results *out, const struct kernel *kernel)
{
    uint64_t from_bottom[BATCH_ROWS];
    if (part->kind == PART_NOTATION) {
        part->notation->columns[0].print(out, kernel, ' ');
        return;
    }
    for (size_t i = 0; part->kind == PART_Y_FROM_BOTTOM && i < out->count; i++)
        from_bottom[i] = last_index(out->cells.depth[i]) - out->cells.row[i];
    kernel->print_integers(part->kind == PART_X   ? out->cells.col
                           : part->kind == PART_Y ? out->cells.row
                                                  : from_bottom,
                           out->count, ' ', out->ends);
}

void path_template_write(const path_template *self, results *out, const struct kernel *kernel,
                         char separator)
{
    const size_t count = out->count;
    for (const path_part *part = self->form.parts; part < self->form.parts + self->form.count;
         part++) {
        if (part->kind == PART_TEXT) {
            for (size_t i = 0; i < count; i++)
                out->ends[i] = copy_padded(out->ends[i], part->text);
        } else {
            write_placeholder(part, out, kernel);
            for (size_t i = 0; i < count; i++)
                out->ends[i]--;
        }
    }
    for (size_t i = 0; i < count; i++)
        results_end_column(out, i, out->ends[i], separator);
}
