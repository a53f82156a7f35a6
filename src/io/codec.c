#include "io/codec.h"

#include "text/memory.h"

static const codec *const codecs[] = {&gzip_codec, &zstd_codec};

const codec *codec_for_content(span start)
{
    /* One byte is too few to tell. */
    for (size_t i = 0; start.size > 1 && i < COUNT_OF(codecs); i++)
        if (codecs[i]->may_start(start))
            return codecs[i];
    return NULL;
}

const codec *codec_for_name(const char *path)
{
    const char *suffix = strrchr(path, '.');
    /* The usual name of a gzipped SVG. */
    if (suffix && span_is(span_of(suffix), ".svgz"))
        return &gzip_codec;
    for (size_t i = 0; suffix && i < COUNT_OF(codecs); i++)
        if (span_equals_any_case(span_of(suffix), span_of(codecs[i]->suffix)))
            return codecs[i];
    return NULL;
}

bool codec_load(const codec *self, const char *verb, location where, problem *why)
{
    const phrase purpose = phrase_of("%s %s", verb, self->name);
    return self->library ? shared_library_load(self->library, purpose.text, where, why)
                         : shared_library_refuse(self->library_package, purpose.text, where, why);
}
