#include "check/findings.h"

#include "text/print.h"
#include "text/utf8.h"

void findings_add(findings *self, location where, span text)
{
    if (!findings_have_room(self))
        return;
    self->count++;
    if (where.file) {
        utf8_add_printable(&self->lines, span_of(where.file));
        if (where.line > 0)
            buffer_printf(&self->lines, ":%s", index_phrase(where.line).text);
        buffer_add(&self->lines, SPAN(": "));
    }
    utf8_add_printable(&self->lines, text);
    buffer_add_byte(&self->lines, '\n');
}

void findings_free(findings *self)
{
    buffer_free(&self->lines);
}
