#include "job/region_settings.h"

#include "job/setting_values.h"

static key_set keys_given(const struct job *self, key_set among, bool counts_shared)
{
    key_set given = 0;
    for (key each; take_key(&among, &each);)
        given |=
            self->settings[each] && (counts_shared || !self->is_shared[each]) ? KEY_BIT(each) : 0;
    return given;
}

static key_set box_keys(void)
{
    return notation_own_keys(&degrees_box_notation) | notation_own_keys(&grid_box_notation);
}

key_set job_region_box_keys(const struct job *self)
{
    return self->op->uses & USES_BOX_AS_REGION && !self->settings[SET_REGION]
               ? keys_given(self, box_keys(), true)
               : 0;
}

const setting *job_region_pad(const struct job *self)
{
    const setting *pad = self->settings[KEY_PAD];
    key_value value = {0};
    if (pad)
        key_parse(KEY_PAD, setting_text(pad), (number_rules){0}, &value);
    return value.low ? NULL : pad;
}

/* What the job has in place of a region, or NULL. */
static const char *rival_of_region(const struct job *self)
{
    const bool is_of_table = self->op->needs_table;
    const key_set rivals = self->op->uses & USES_BOX_AS_REGION ? box_keys()
                           : is_of_table                       ? 0
                                                               : PLACE_KEYS;
    const key_set given = keys_given(self, rivals, false);
    return self->kind == JOB_REPORT                 ? NULL
           : given != 0                             ? key_table[first_key(given)].name
           : job_reads_tables(self) && !is_of_table ? "input"
                                                    : NULL;
}

bool job_read_region_settings(struct job *self, problem *why)
{
    const setting **region = &self->settings[SET_REGION], *where = self->settings[SET_WHERE];
    const char *rival = *region ? rival_of_region(self) : NULL;
    if (rival && (!self->is_shared[SET_REGION] || (self->has_one_query && self->where.file)))
        return fail(why, (*region)->where, "%s takes either region or %s; remove one%s",
                    self->op->name, rival,
                    strcmp(rival, "input") == 0
                        ? ", or use filter to keep the table's rows that are in the region"
                        : "");
    if (rival)
        *region = NULL;
    if (where && !*region && !self->is_shared[SET_WHERE])
        return fail(why, where->where, "where picks from a region; set one (--region FILE)");
    const setting *from = self->settings[SET_REGION_FROM];
    if (from && !*region && !self->is_shared[SET_REGION_FROM])
        return fail(why, from->where,
                    "region_from is a region's notation; set one (--region FILE)");
    /* These have a use in reading the file, though the job's own rows may have none for them. */
    const key_set for_file =
        KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_SNAP) | (job_region_pad(self) ? KEY_BIT(KEY_PAD) : 0);
    if (*region || self->settings[SET_OUTLINE]) {
        self->insisted &= ~for_file;
        self->query_keys &= ~for_file;
    }
    if (self->kind == JOB_REPORT || !self->op->needs_table || !(self->op->uses & USES_REGION))
        return true;
    if (!*region && job_region_box_keys(self) == 0)
        return fail(
            why, self->where, "%s needs a region; set one (--region FILE)%s", self->op->name,
            self->op->uses & USES_BOX_AS_REGION ? ", or give a box with west, south, east and north"
                                                : "");
    if (self->op->uses & USES_BOX_AS_REGION) {
        self->values.given &= ~box_keys();
        self->insisted &= ~box_keys();
    }
    return true;
}
