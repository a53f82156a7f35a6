#include "plot/file_name.h"

#include "io/compression/codec.h"
#include "text/memory.h"

static const char *const converted_formats[] = {"png", "pdf", "ps", "eps"};
static const char *const other_formats[] = {"jpg",  "jpeg", "gif", "webp", "avif", "heic", "tif",
                                            "tiff", "bmp",  "ico", "ppm",  "emf",  "wmf"};

/* Takes the last dot and what follows it off the name, and returns what follows. */
static span take_suffix(span *name)
{
    const span whole = *name;
    while (name->size > 0 && name->data[--name->size] != '.')
        ;
    return whole.data[name->size] == '.' ? span_from(whole, name->size + 1) : SPAN("");
}

static const char *find_format(span suffix, const char *const *among, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_is(suffix, among[i]))
            return among[i];
    return NULL;
}

phrase plot_name_warning(const char *path)
{
    span name = span_of(path);
    if (codec_for_name(path))
        take_suffix(&name);
    const span suffix = take_suffix(&name);
    const char *format = find_format(suffix, converted_formats, COUNT_OF(converted_formats));
    if (!format && !find_format(suffix, other_formats, COUNT_OF(other_formats)))
        return (phrase){""};
    if (!format)
        format = "png";
    return phrase_of("a plot is always SVG, so %s will not open as its name says; end the name in "
                     ".svg, and convert it: rsvg-convert -f %s -o plot.%s plot.svg",
                     quoted(span_of(path)).text, format, format);
}
