// The formatting half of libjsonnet's interface; see libjsonnet.h.
#ifndef LIB_JSONNET_FMT_H
#define LIB_JSONNET_FMT_H

#ifdef __cplusplus
extern "C" {
#endif

struct JsonnetVm;

// For these two, 0 keeps what the source has.
void jsonnet_fmt_indent(struct JsonnetVm *vm, int spaces);
void jsonnet_fmt_max_blank_lines(struct JsonnetVm *vm, int lines);

void jsonnet_fmt_string(struct JsonnetVm *vm, int style);  // 's'ingle, 'd'ouble or 'l'eave
void jsonnet_fmt_comment(struct JsonnetVm *vm, int style); // 's'lash, 'h'ash or 'l'eave
void jsonnet_fmt_pad_arrays(struct JsonnetVm *vm, int enabled);
void jsonnet_fmt_pad_objects(struct JsonnetVm *vm, int enabled);
void jsonnet_fmt_pretty_field_names(struct JsonnetVm *vm, int enabled);
void jsonnet_fmt_sort_imports(struct JsonnetVm *vm, int enabled);

// Not supported: while it is enabled, formatting fails and says so.
void jsonnet_fmt_debug_desugaring(struct JsonnetVm *vm, int enabled);

// Each returns the program, or sets `*error` and returns the message.
char *jsonnet_fmt_file(struct JsonnetVm *vm, const char *path, int *error);
char *jsonnet_fmt_snippet(struct JsonnetVm *vm, const char *path, const char *source, int *error);

#ifdef __cplusplus
}
#endif

#endif
