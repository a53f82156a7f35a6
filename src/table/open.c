#include "table/open.h"

bool table_open(table_input *input, const char *path, const char *name, const observer *to,
                problem *why)
{
    table_source *from = &input->source;
    table_head *head = &input->head;
    *from = (table_source){.kernel = from->kernel};
    *head = (table_head){0};
    if (!csv_stream_open(&from->stream, path, name, why))
        return false;
    from->reader = &csv_reader;
    if (!table_head_read(head, input->job, &from->stream, to, why))
        return false;
    from->delimiter = head->delimiter;
    return true;
}

void table_close(table_input *input)
{
    table_source *from = &input->source;
    if (from->reader && from->reader->close)
        from->reader->close(from);
    if (from->reader)
        csv_stream_close(&from->stream);
    csv_record_free(&input->head.names);
}
