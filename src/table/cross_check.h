/* Holds a table's rows to the columns that are not read: their `op`, and their other places. */
#ifndef TABLE_CROSS_CHECK_H
#define TABLE_CROSS_CHECK_H

#include "batch/batch.h"
#include "format/reader.h"
#include "table/binding.h"

/* batch_evaluate, for a batch that was filled from these records. A row whose places disagree ends
 * the table: the batch is cut short before it, and the records get the failure. */
void evaluate_and_cross_check(batch *rows, record_block *records, const binding *bound,
                              const csv_record *names);

#endif
