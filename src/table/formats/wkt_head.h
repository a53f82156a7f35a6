/* The start of a file of bare WKT, which has one column and no header. */
#ifndef TABLE_FORMATS_WKT_HEAD_H
#define TABLE_FORMATS_WKT_HEAD_H

#include "format/reader.h"
#include "table/head.h"

/* Fills the names and the binding. Warnings go to `to`, which may be NULL. */
bool wkt_head_read(table_head *head, const struct job *job, table_source *from, const observer *to,
                   problem *why);

#endif
