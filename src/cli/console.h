/* Messages, and text for standard output that is not a job's. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "output/observer.h"

/* Shows notices up to a level, and every verdict. */
const observer *console_open(notice_level most);

void console_print(span text);

/* False, having said so, if standard output could not be written. */
bool console_close(void);

/* Draws the progress line, if standard error is a terminal. NULL clears the line, and is safe in a
 * signal handler. */
void progress_show(const run_progress *now);

#endif
