#include "io/shared_library.h"

#include <dlfcn.h>
#include <pthread.h>

static bool find_functions(shared_library *self)
{
    void *handle = dlopen(self->file, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; handle && self->names[i]; i++) {
        void *function = dlsym(handle, self->names[i]);
        if (!function)
            return false;
        memcpy((void **)self->functions + i, &function, sizeof function);
    }
    return handle != NULL;
}

bool shared_library_load(shared_library *self, const char *purpose, location where, problem *why)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (self->is_loaded)
        return true;
    pthread_mutex_lock(&lock);
    if (!self->is_loaded)
        self->is_loaded = find_functions(self);
    pthread_mutex_unlock(&lock);
    return self->is_loaded ||
           fail(why, where, "%s needs %s, which cannot be loaded (%s); install the package %s",
                purpose, self->file, dlerror(), self->package);
}

bool shared_library_refuse(const char *package, const char *purpose, location where, problem *why)
{
    return fail(why, where,
                "%s needs a library that this quadbatch was built without; install the package %s, "
                "then run configure and make again",
                purpose, package);
}
