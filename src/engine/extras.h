/* What is loaded for a job's steps when it runs: their regions, and room for their aggregates. */
#ifndef ENGINE_EXTRAS_H
#define ENGINE_EXTRAS_H

#include "output/delivery.h"

/* Gives the delivery the extras of each step. Free them even if this fails. */
bool extras_load(delivery *out);
void extras_free(delivery *out);

#endif
