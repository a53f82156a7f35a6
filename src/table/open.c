#include "table/open.h"

#include "format/json/table.h"
#include "format/readers/wkt_reader.h"
#include "table/formats/lines_head.h"
#include "table/formats/wkt_head.h"

/* A job that gives a delimiter of its own has said that the table is CSV. */
static bool choose_by_content(table_source *from, const struct job *job, problem *why)
{
    from->reader = job->reader ? job->reader : &csv_reader;
    return job->reader || (job->delimiter && !job->is_shared[SET_DELIMITER]) ||
           (json_table_recognise(from, why) && wkt_table_recognise(from, why));
}

/* JSON Lines with no rows has no content to be known by, so there its name counts. */
static bool choose_reader(table_source *from, const struct job *job, problem *why)
{
    if (!choose_by_content(from, job, why))
        return false;
    if (!job->reader && from->stream.source.at_end && from->stream.pending.size == 0 &&
        writer_for_path(from->stream.source.name) == &jsonl_writer)
        from->reader = &jsonl_reader;
    return true;
}

bool table_open(table_input *input, const char *path, const char *name, const observer *to,
                problem *why)
{
    const struct job *job = input->job;
    table_source *from = &input->source;
    table_head *head = &input->head;
    *from = (table_source){.kernel = from->kernel};
    *head = (table_head){0};
    if (!csv_stream_open(&from->stream, path, name, why) || !choose_reader(from, job, why))
        return false;
    if (from->reader == &csv_reader) {
        const bool ok = table_head_read(head, job, &from->stream, to, why);
        from->delimiter = head->delimiter;
        return ok;
    }
    *head = (table_head){.where = {from->stream.source.name, 1}, .first_row_line = 1};
    if (from->reader == &wkt_reader)
        return wkt_head_read(head, job, from, to, why);
    return from->reader == &lines_reader ? lines_head_read(head, job, to, why)
                                         : json_head_read(head, job, from, &input->json, to, why);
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
