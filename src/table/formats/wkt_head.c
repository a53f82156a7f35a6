#include "table/formats/wkt_head.h"

bool wkt_head_read(table_head *head, const struct job *job, table_source *from, const observer *to,
                   problem *why)
{
    csv_record_add(&head->names, SPAN("wkt"));
    head->column_count = 1;
    /* A cover would otherwise repeat its shape for every cell. */
    from->hidden_count = job->op->reads == &box_input;
    struct job told = *job;
    told.columns.given |= KEY_BIT(KEY_SHAPE);
    told.columns.text[KEY_SHAPE] = SPAN("wkt");
    return binding_by_header(&head->binding, &told, &head->names, head->where, to, why);
}
