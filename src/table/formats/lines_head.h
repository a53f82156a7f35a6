/* The start of a table of plain lines, which has one column and no header. */
#ifndef TABLE_FORMATS_LINES_HEAD_H
#define TABLE_FORMATS_LINES_HEAD_H

#include "table/head.h"

/* Fills the names and the binding. Warnings go to `to`, which may be NULL. */
bool lines_head_read(table_head *head, const struct job *job, const observer *to, problem *why);

#endif
