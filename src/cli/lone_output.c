#include "cli/lone_output.h"

bool lone_output_close(output *self, bool syncs, problem *why)
{
    if (!problem_is_set(why) && output_finish(self, syncs, why)) {
        const sigset_t before = signals_hold();
        output_keep(self, (keep_rules){syncs, false}, why);
        signals_release(&before);
    }
    output_free(self);
    return !problem_is_set(why);
}
