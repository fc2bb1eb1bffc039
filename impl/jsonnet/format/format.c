// The public entry point, which runs the stages.
#include "jsonnet/format/document.h"
#include "jsonnet/syntax/parser.h"
#include "jsonnet/syntax/place.h"

enum { DEFAULT_INDENT = 2, DEFAULT_BLANK_LINES = 2 };

// The output buffer starts with room for this, so that a result is one block.
typedef struct owned_result {
    lockstep_jsonnet_formatted result;
    lockstep_allocator allocator;
    size_t size;
} owned_result;

static const lockstep_jsonnet_formatted *stopped(lockstep_stop stop) {
#define STOPPED(reason, words)                                                                               \
    [reason] = {.status = LOCKSTEP_JSONNET_FORMAT_STOPPED, .stop = (reason), .text = LS_TEXT_INIT(words) }
    static const lockstep_jsonnet_formatted results[] = {
        STOPPED(LOCKSTEP_STOP_OUT_OF_MEMORY, "out of memory"),
        STOPPED(LOCKSTEP_STOP_DEPTH, "the program is nested too deeply to format"),
        STOPPED(LOCKSTEP_STOP_STEPS, "formatting takes too many steps"),
        STOPPED(LOCKSTEP_STOP_BYTES, "formatting takes too much memory"),
        STOPPED(LOCKSTEP_STOP_CANCELLED, "formatting was cancelled"),
    };
#undef STOPPED
    return &results[stop];
}

// Not inlined, so that none of its variables live in the frame that a stop jumps back to.
__attribute__((noinline)) static void run_stages(jfmt *self, lockstep_text source, const jast_node *tree) {
    ls_buffer_reserve(&self->out, source.length + source.length / 8);
    jfmt_read(self, source, tree);
    if (!self->options.keep_import_order) jfmt_sort_imports(self);
    jfmt_tidy(self);
    if (self->options.explicit_plus) jfmt_write_pluses(self);
    if (self->options.strip != LOCKSTEP_JSONNET_STRIP_NOTHING) jfmt_strip(self);
    if (self->options.indent != LOCKSTEP_JSONNET_FORMAT_LEAVE) jfmt_lay_out(self, source.length);
    jfmt_print(self);
}

static void run_until_stopped(jfmt *self, const lockstep_text *source, const jast_node *tree) {
    if (!setjmp(self->stopped)) run_stages(self, *source, tree);
}

static void fill_in_defaults(lockstep_jsonnet_format_options *options) {
    if (!options->indent) options->indent = DEFAULT_INDENT;
    if (!options->max_blank_lines) options->max_blank_lines = DEFAULT_BLANK_LINES;
    // Any line with this indentation is beyond the memory there is, and sums of it cannot overflow.
    if (options->indent != LOCKSTEP_JSONNET_FORMAT_LEAVE && options->indent > UINT32_MAX)
        options->indent = UINT32_MAX;
}

const lockstep_jsonnet_formatted *lockstep_jsonnet_format(lockstep_text name, lockstep_text source,
                                                          const lockstep_jsonnet_format_options *options) {
    jfmt self = {0};
    if (options) self.options = *options;
    fill_in_defaults(&self.options);
    ls_meter_init(&self.meter, &self.options.allocator, &self.options.budget, JAST_MAX_DEPTH);
    self.arena = ls_arena_make(&self.meter);
    self.scratch = self.out = ls_buffer_make(&self.meter);
    ls_buffer_append_repeated(&self.out, 0, sizeof(owned_result));

    jast_error error;
    const jast_node *tree = jast_parse(&self.arena, (jast_source){name, source, self.options.next},
                                       self.meter.budget.max_depth, &error);
    if (tree) {
        run_until_stopped(&self, &source, tree);
    } else if (error.message.data) {
        jast_append_place(&self.out, name, &(jast_lines){.text = source}, error.range);
        ls_buffer_append_byte(&self.out, ' ');
        ls_buffer_append_text(&self.out, error.message);
    }
    ls_arena_free(&self.arena);
    ls_buffer_free(&self.scratch);
    if (self.meter.stop) {
        ls_buffer_free(&self.out);
        return stopped(self.meter.stop);
    }

    owned_result *owned = (owned_result *)self.out.data;
    owned->result = (lockstep_jsonnet_formatted){
        .status = tree ? LOCKSTEP_JSONNET_FORMAT_OK : LOCKSTEP_JSONNET_FORMAT_SYNTAX_ERROR,
        .text = ls_text_slice(ls_buffer_text(&self.out), sizeof *owned, self.out.length),
        .error_begin = error.range.begin,
        .error_end = error.range.end,
    };
    owned->allocator = self.options.allocator;
    owned->size = self.out.capacity;
    return &owned->result;
}

void lockstep_jsonnet_formatted_free(const lockstep_jsonnet_formatted *result) {
    if (!result || result->status == LOCKSTEP_JSONNET_FORMAT_STOPPED) return;
    owned_result *owned = (owned_result *)result;
    ls_meter meter;
    ls_meter_init(&meter, &owned->allocator, NULL, 0);
    meter.uncounted = true;
    ls_free(&meter, owned, owned->size);
}
