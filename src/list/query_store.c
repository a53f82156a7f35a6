#include "list/query_store.h"

#include "text/memory.h"

/* A store that is past the one size will likely come near the other. */
enum { SMALL_STORE = 256 << 10, LARGE_STORE = 16 << 20 };

static void add_part(buffer *store, const buffer *part)
{
    buffer_add(store, (span){(const char *)&part->size, sizeof part->size});
    buffer_add(store, buffer_span(part));
}

void query_store_add(buffer *store, const query_list *list)
{
    if (store->size > SMALL_STORE && store->capacity < LARGE_STORE)
        prefer_huge_pages(buffer_reserve(store, LARGE_STORE), LARGE_STORE);
    add_part(store, &list->queries);
    add_part(store, &list->values);
    add_part(store, &list->echoes);
    add_part(store, &list->labels);
}

static const char *get_part(const char *at, buffer *part)
{
    size_t size;
    memcpy(&size, at, sizeof size);
    buffer_add(part, (span){at + sizeof size, size});
    return at + sizeof size + size;
}

size_t query_store_get(const buffer *store, size_t place, query_list *list)
{
    const char *at = get_part(store->data + place, &list->queries);
    at = get_part(at, &list->values);
    at = get_part(at, &list->echoes);
    return (size_t)(get_part(at, &list->labels) - store->data);
}
