#include "table/formats/lines_head.h"

bool lines_head_read(table_head *head, const struct job *job, const observer *to, problem *why)
{
    csv_record_add(&head->names, SPAN("line"));
    head->column_count = 1;
    const key_set needed = job->from ? notation_own_keys(job->from) : KEY_BIT(KEY_TILE);
    if (job->from && __builtin_popcountll(needed) > 1)
        return fail(why, head->where,
                    "a line is one field, but %s needs %s; remove input_format (--input-format) "
                    "and set header to false (--no-header)",
                    job->from->name, key_list(needed).text);
    struct job told = *job;
    if ((job->columns.given & PLACE_KEYS) == 0) {
        told.columns.given |= needed;
        told.columns.text[first_key(needed)] = SPAN("line");
    }
    return binding_by_header(&head->binding, &told, &head->names, head->where, to, why);
}
