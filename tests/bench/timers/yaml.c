// usage: time-yaml FILE
#include "timer.h"

#include <lockstep/yaml.h>

#include <limits.h>
#include <malloc.h>

static bool print(void *file, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, file) == length;
}

static void load(void *context, bool prints) {
    const lockstep_text *text = context;
    lockstep_yaml *yaml = lockstep_yaml_parse(text->data, text->length, NULL);
    timer_require(lockstep_yaml_root(yaml), "reading YAML");
    if (prints) lockstep_yaml_write_json(lockstep_yaml_root(yaml), print, stdout, NULL);
    lockstep_yaml_delete(yaml);
}

int main(int argc, char **argv) {
    (void)argc;
    // rapidyaml's tree keeps its memory between rounds, so here the C library keeps ours.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    lockstep_text text = timer_input(argv, 1);
    timer_run(load, &text);
    return 0;
}
