#include <lockstep/yaml.h>

#include <stdio.h>
#include <string.h>

static bool print(void *file, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, file) == length;
}

static void show_job(const char *text) {
    lockstep_yaml_options options = {.budget.max_bytes = 1 << 20};
    lockstep_yaml *yaml = lockstep_yaml_parse(text, strlen(text), &options);
    const lockstep_yaml_error *error = lockstep_yaml_failure(yaml);
    if (error) {
        printf("%zu: %s\n", error->line, error->message.data);
    } else {
        const lockstep_yaml_value *job = lockstep_yaml_find(lockstep_yaml_root(yaml), "job", 3);
        if (job) lockstep_yaml_write_json(job, print, stdout, NULL);
    }
    lockstep_yaml_delete(yaml);
}

int main(void) {
    show_job("base: &base {mode: 0644}\njob:\n  <<: *base\n  on: no\n");
    show_job("job:\n  <<: *base\n");
    return 0;
}
