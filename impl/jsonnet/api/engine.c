// The evaluator as embedders see it: its settings, and the course of one evaluation.
#include "jsonnet/api/engine.h"

enum {
    DEFAULT_STACK = 500,
    ROOMY_STACK = 200,  // under a lower limit, every frame that go-jsonnet takes may matter
    SPARED_FRAMES = 40, // more than any one member of std takes for itself
    DEFAULT_TRACE = 20,
    DEFAULT_DEPTH = 5000,
    KEPT_OUTPUT = 1 << 20,
};

// ---- The callbacks that the meter makes ----

typedef struct resizing {
    void *block;
    size_t old_size, new_size;
} resizing;

static jn_value call_allocator(jn_vm *vm, void *context, jn_value unused) {
    resizing *self = context;
    self->block = vm->allocator.resize(vm->allocator.context, self->block, self->old_size, self->new_size);
    return unused;
}

static void *resize(void *vm, void *block, size_t old_size, size_t new_size) {
    resizing work = {block, old_size, new_size};
    jn_on_callers_stack(vm, call_allocator, &work);
    return work.block;
}

static jn_value poll(jn_vm *vm, void *context, jn_value unused) {
    (void)context;
    (void)unused;
    return jn_boolean(vm->options.budget.is_cancelled(vm->options.budget.cancel_context));
}

static bool is_cancelled(void *vm) {
    return jn_as_boolean(jn_on_callers_stack(vm, poll, NULL));
}

// ---- The evaluator ----

void lockstep_jsonnet_configure(lockstep_jsonnet *self, const lockstep_jsonnet_options *options) {
    jn_vm *vm = &self->vm;
    const lockstep_jsonnet_options before = vm->options;
    vm->options = options ? *options : (lockstep_jsonnet_options){0};
    if (!vm->options.max_stack) vm->options.max_stack = DEFAULT_STACK;
    if (!vm->options.max_trace) vm->options.max_trace = DEFAULT_TRACE;

    ls_meter meter;
    size_t depth = vm->options.max_stack > DEFAULT_DEPTH ? vm->options.max_stack : DEFAULT_DEPTH;
    ls_meter_init(&meter, NULL, &vm->options.budget, depth);
    vm->meter.budget = meter.budget;
    if (meter.budget.is_cancelled) {
        vm->meter.budget.is_cancelled = is_cancelled;
        vm->meter.budget.cancel_context = vm;
    }
    if (before.importer.import != vm->options.importer.import ||
        before.importer.context != vm->options.importer.context || before.next != vm->options.next)
        jn_program_forget(vm);
}

lockstep_jsonnet *lockstep_jsonnet_new(const lockstep_jsonnet_options *options) {
    ls_meter meter;
    ls_meter_init(&meter, options ? &options->allocator : NULL, NULL, 0);
    lockstep_jsonnet *self = ls_allocate(&meter, sizeof *self);
    if (!self) return NULL;
    jn_vm *vm = memset(self, 0, sizeof *self);
    vm->meter = meter;
    vm->allocator = meter.allocator;
    if (vm->allocator.resize) vm->meter.allocator = (lockstep_allocator){resize, vm};
    vm->seed = ls_hash_mix(1, (uintptr_t)vm);
    vm->result_arena = ls_arena_make(&vm->meter);
    vm->output = ls_buffer_make(&vm->meter);
    for (size_t type = 0; type < LS_COUNT(vm->type_names); type++) {
        const char *name = jn_type_name((jn_type)type);
        vm->type_names[type] =
            (jn_string){{JN_KIND_STRING, true, false, 0, (uint32_t)strlen(name)}, .data = name};
    }
    jn_program_free(vm);
    lockstep_jsonnet_configure(self, options);
    return self;
}

void lockstep_jsonnet_delete(lockstep_jsonnet *self) {
    if (!self) return;
    jn_vm *vm = &self->vm;
    lockstep_jsonnet_reset(self);
    jn_program_free(vm);
    jn_heap_free(vm);
    jn_stack_free(vm);
    jn_buffers_free(vm);
    ls_arena_free(&vm->result_arena);
    ls_buffer_free(&vm->output);
    ls_free(&vm->meter, vm->trace, vm->trace_capacity * sizeof *vm->trace);
    ls_free(&vm->meter, self, sizeof *self);
}

// ---- Settings ----

static void remove_first(jn_vm *vm, jn_setting **list) {
    jn_setting *first = *list;
    *list = first->next;
    ls_free(&vm->meter, first, first->size);
}

void lockstep_jsonnet_forget_imports(lockstep_jsonnet *self) {
    jn_program_forget(&self->vm);
}

void lockstep_jsonnet_reset(lockstep_jsonnet *self) {
    jn_vm *vm = &self->vm;
    jn_program_forget(vm);
    while (vm->externals) remove_first(vm, &vm->externals);
    while (vm->arguments) remove_first(vm, &vm->arguments);
    while (vm->natives) remove_first(vm, &vm->natives);
}

// Puts a setting in its place in the sorted list. The caller fills its text.
static jn_setting *add_setting(jn_vm *vm, jn_setting **list, lockstep_text name, size_t text_length) {
    size_t size = sizeof(jn_setting) + name.length + text_length;
    jn_setting *setting = ls_allocate(&vm->meter, size);
    if (!setting) return NULL;
    char *bytes = (char *)(setting + 1);
    if (name.length) memcpy(bytes, name.data, name.length);
    while (*list && ls_text_compare((*list)->name, name) < 0) list = &(*list)->next;
    if (*list && ls_text_equal((*list)->name, name)) remove_first(vm, list);
    *setting = (jn_setting){.cell = {JN_KIND_HOST_FUNCTION, true, false, 0, 0},
                            .next = *list,
                            .size = size,
                            .name = {bytes, name.length},
                            .text = {bytes + name.length, text_length}};
    return *list = setting;
}

bool lockstep_jsonnet_bind(lockstep_jsonnet *self, lockstep_jsonnet_binding binding, lockstep_text name,
                           lockstep_text value) {
    jn_vm *vm = &self->vm;
    bool is_external = binding == LOCKSTEP_JSONNET_EXT_STRING || binding == LOCKSTEP_JSONNET_EXT_CODE;
    jn_setting *setting = add_setting(vm, is_external ? &vm->externals : &vm->arguments, name, value.length);
    if (!setting) return false;
    if (value.length) memcpy((char *)setting->text.data, value.data, value.length);
    setting->is_code = binding == LOCKSTEP_JSONNET_EXT_CODE || binding == LOCKSTEP_JSONNET_TLA_CODE;
    return true;
}

bool lockstep_jsonnet_define(lockstep_jsonnet *self, const char *name, const char *const *parameters,
                             lockstep_jsonnet_native *function, void *context) {
    size_t count = 0;
    size_t length = 0;
    for (; parameters && parameters[count]; count++) length += strlen(parameters[count]) + 1;
    jn_setting *native = add_setting(&self->vm, &self->vm.natives, ls_text_of(name), length);
    if (!native) return false;
    char *names = (char *)native->text.data;
    for (size_t i = 0; i < count; i++) names = stpcpy(names, parameters[i]) + 1;
    native->parameter_count = count;
    native->function = function;
    native->context = context;
    return true;
}

// ---- Evaluating ----

static void forget_values(jn_vm *vm) {
    for (jn_setting *setting = vm->externals; setting; setting = setting->next) setting->value.bits = 0;
    for (jn_setting *setting = vm->arguments; setting; setting = setting->next) setting->value.bits = 0;
    memset(vm->characters, 0, sizeof vm->characters);
    memset(vm->cursors, 0, sizeof vm->cursors);
    memset(vm->notes, 0, sizeof vm->notes);
    jn_heap_reset(vm);
    jn_program_tidy(vm);
}

// The engine's own limits have messages of their own.
static const char *stop_message(const jn_vm *vm) {
    if (vm->is_too_large)
        return "a value is too large: the limits are 256 MB for a text and 33,554,432 items for an array";
    if (vm->meter.stop == LOCKSTEP_STOP_DEPTH && !vm->options.budget.max_depth)
        return "the source, a value or a recursion is nested too deeply";
    return lockstep_stop_message(vm->meter.stop);
}

static bool attempt(jn_vm *vm, jn_task *task, void *context) {
    ls_arena_reset(&vm->result_arena);
    if (vm->output.capacity > KEPT_OUTPUT) ls_buffer_free(&vm->output);
    ls_buffer_clear(&vm->output);
    vm->result = (lockstep_jsonnet_result){0};
    size_t limit = vm->options.max_stack;
    vm->depth = 0;
    vm->is_corrupt = vm->is_restarting = false;
    vm->traces_reached = 0;
    vm->limit = limit - (jn_may_take(vm, JN_SKIP_THUNKS) ? SPARED_FRAMES : 0);
    vm->room = vm->trace_capacity < vm->limit ? vm->trace_capacity : vm->limit;
    vm->near_depth = jn_may_take(vm, JN_SKIP_THUNKS) ? limit / 2 : 0;
    vm->sharing_depth = jn_may_take(vm, JN_SHARE_FIELDS) ? limit / 2 : 0;

    bool finished = jn_start(vm, task, context);
    forget_values(vm);
    return finished;
}

const lockstep_jsonnet_result *jn_perform(jn_vm *vm, jn_task *task, void *context) {
    ls_meter_restart(&vm->meter);
    vm->shortcuts =
        (vm->options.max_stack >= ROOMY_STACK ? JN_ALL_SHORTCUTS : JN_SHARE_ITEMS) & ~vm->forbidden;
    vm->traces_delivered = 0;
    vm->has_called_native = vm->is_too_large = false;
    bool finished = attempt(vm, task, context);
    while (vm->is_restarting) finished = attempt(vm, task, context);

    lockstep_jsonnet_result *result = &vm->result;
    if (vm->meter.stop) {
        lockstep_text message = ls_text_of(stop_message(vm));
        *result = (lockstep_jsonnet_result){.status = LOCKSTEP_JSONNET_STOPPED,
                                            .stop = vm->meter.stop,
                                            .message = message,
                                            .report = message};
    } else if (finished) {
        result->message = result->report = LS_TEXT("");
    } else {
        result->document_count = 0;
    }
    if (!result->text.data) result->text = LS_TEXT("");
    return result;
}

typedef struct request {
    lockstep_text name, path, text;
    bool is_file, only_check;
    lockstep_jsonnet_output output;
} request;

static jn_value call_with_arguments(jn_vm *vm, jn_value function) {
    static const jn_node site = {.op = JN_SITE_PHRASE, .site.phrase = "Top-level function call"};
    size_t count = 0;
    for (const jn_setting *setting = vm->arguments; setting; setting = setting->next) count++;
    jn_string **names = jn_scratch(vm, count, sizeof(jn_string *));
    jn_lazy *values = jn_scratch(vm, count, sizeof *values);
    count = 0;
    for (jn_setting *setting = vm->arguments; setting; setting = setting->next, count++) {
        names[count] = &jn_intern(vm, setting->name)->string;
        values[count] = jn_setting_value(vm, setting, "top-level-arg");
    }
    return jn_call_named(vm, &site, function, count, names, values);
}

static jn_value evaluate(jn_vm *vm, void *context, jn_value unused) {
    static const jn_node site = {.op = JN_SITE_PHRASE, .site.phrase = "During evaluation"};
    const request *asked = context;
    lockstep_text complaint = {0};
    jn_source *source = asked->is_file ? jn_source_import(vm, LS_TEXT(""), asked->path, &complaint)
                                       : jn_source_passing(vm, asked->name, asked->path, asked->text);
    if (!source) jn_raise_unreadable(vm, complaint);
    jast_error error = {0};
    if (!jn_compile(vm, source, &error)) jn_raise_static(vm, source, &error);
    if (asked->only_check) return unused;

    // go-jsonnet takes the main file's name from the place of its expression, and an assert has none.
    if (!source->code->range.end) source->this_file = LS_TEXT("");
    jn_value value = jn_run_below(vm, &site, 1, source->code, NULL);
    if (jn_is_function(value)) value = call_with_arguments(vm, value);
    jn_manifest(vm, value, asked->output);
    return unused;
}

const lockstep_jsonnet_result *lockstep_jsonnet_evaluate(lockstep_jsonnet *self, lockstep_text name,
                                                         lockstep_text source,
                                                         lockstep_jsonnet_output output) {
    return jn_perform(&self->vm, evaluate, &(request){name, LS_TEXT(""), source, .output = output});
}

const lockstep_jsonnet_result *lockstep_jsonnet_evaluate_as(lockstep_jsonnet *self, lockstep_text path,
                                                            lockstep_text source,
                                                            lockstep_jsonnet_output output) {
    return jn_perform(&self->vm, evaluate, &(request){path, path, source, .output = output});
}

const lockstep_jsonnet_result *lockstep_jsonnet_evaluate_file(lockstep_jsonnet *self, lockstep_text path,
                                                              lockstep_jsonnet_output output) {
    return jn_perform(&self->vm, evaluate, &(request){.path = path, .is_file = true, .output = output});
}

const lockstep_jsonnet_result *lockstep_jsonnet_check(lockstep_jsonnet *self, lockstep_text name,
                                                      lockstep_text source) {
    return jn_perform(&self->vm, evaluate, &(request){.name = name, .text = source, .only_check = true});
}
