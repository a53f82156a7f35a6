/* A cell as the program should write it, from the reference. */
#ifndef TESTS_SPELLING_H
#define TESTS_SPELLING_H

#include "support/reference.h"

typedef struct {
    char text[400];
} spelling;

/* The notation's columns, with a separator between them. */
spelling spell_cell(qb_cell cell, const char *notation_name, char separator);

#endif
