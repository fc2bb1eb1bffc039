// The evaluator's state, and the inline fast paths that the runtime's files share.
#ifndef LOCKSTEP_JSONNET_RUNTIME_VM_H
#define LOCKSTEP_JSONNET_RUNTIME_VM_H

#include "base/hash.h"
#include "jsonnet/runtime/heap.h"
#include "jsonnet/runtime/program.h"
#include "jsonnet/runtime/stack.h"

#define JN_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define JN_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define JN_INLINE static inline __attribute__((always_inline))
#define JN_OUT_OF_LINE __attribute__((noinline))

// An external variable, a top-level argument or a native function.
typedef struct jn_setting {
    jn_cell cell; // a native function is its own value
    struct jn_setting *next;
    size_t size;
    lockstep_text name, text;
    bool is_code;
    jn_lazy value; // in this evaluation
    lockstep_jsonnet_native *function;
    void *context;
    size_t parameter_count; // their names are in `text`, each terminated
} jn_setting;

typedef struct jn_buffer {
    ls_buffer buffer;
    struct jn_buffer *earlier, *later;
} jn_buffer;

// Where a look-up by code point last ended in a string that is not ASCII.
typedef struct jn_cursor {
    const jn_string *string;
    size_t index, offset;
    size_t walked;              // in long strides
    const uint64_t *milestones; // evenly spaced offsets, or NULL
} jn_cursor;

typedef struct jn_notes {
    jn_value first, second, notes;
} jn_notes;

enum { JN_CURSOR_COUNT = 4, JN_NOTES_COUNT = 4 };

struct jn_vm {
    ls_meter meter;

    // go-jsonnet's call stack. An entry is a site, with how many frames it stands for (see jn_entry_for),
    // and lies at the depth of the first of them.
    uint64_t *trace;
    size_t depth;
    size_t limit; // `max_stack`, or with shortcuts a little less, to allow for the frames that they spare
    size_t room;  // the lesser of the capacity and the limit
    size_t trace_capacity;
    const jn_node *site; // where an error is raised; set before anything that may raise or push

    // See dropped.c.
    size_t failing_depth; // how many frames the last error would leave on Go's stack
    bool is_corrupt;      // `result` holds a dropped error, and `room` is 0

    unsigned shortcuts; // of this attempt, or while `is_restarting`, of the next
    unsigned forbidden; // the shortcuts that a test has switched off
    bool is_restarting;
    size_t sharing_depth; // fields are shared below it
    size_t near_depth;    // see jn_is_near_limit

    // What the embedder has seen of this evaluation, in all its attempts.
    size_t traces_delivered, traces_reached;
    bool has_called_native;

    bool is_too_large; // a value has passed the engine's own limit, and not the budget

    // A call in a true tail position leaves these for the loop in the tailstrict call below it.
    const jn_node *tail_site, *tail_body;
    jn_frame *tail_frame;

    jn_stack stack;
    jn_heap heap;
    jn_program program;
    uint64_t seed;

    jn_buffer *buffers, *open_buffer;
    jn_cursor cursors[JN_CURSOR_COUNT];
    size_t next_cursor;
    jn_notes notes[JN_NOTES_COUNT]; // the latest first
    jn_string type_names[JN_TYPE_NUMBER + 1];
    jn_string *characters[128];

    lockstep_jsonnet_options options;
    lockstep_allocator allocator; // the embedder's, which the meter calls on the caller's stack
    jn_setting *externals, *arguments, *natives;
    lockstep_jsonnet_result result;
    ls_arena result_arena;
    ls_buffer output;
};

// ---- Cells ----

// Zeroed but for its header. `size` is at least 16.
JN_INLINE void *jn_allocate(jn_vm *vm, jn_kind kind, size_t size, size_t count) {
    size = (size + 7) & ~(size_t)7;
    jn_cell *cell = NULL;
    if (JN_LIKELY(size <= JN_EXACT_CELL && vm->heap.runs[size / 8].next != vm->heap.runs[size / 8].end)) {
        cell = (jn_cell *)vm->heap.runs[size / 8].next;
        vm->heap.runs[size / 8].next = (char *)cell + size;
    } else {
        cell = jn_allocate_slowly(vm, size);
    }
    cell->kind = kind;
    cell->count = (uint32_t)count;
    return cell;
}

// Values, thunks, pointers to cells, or integers below 64 or from JN_NUMBER_OFFSET up.
typedef struct jn_words {
    jn_cell cell;
    uint64_t items[];
} jn_words;

// The items of long arrays and the bytes of long strings, with room to grow. The cell counts the
// capacity, of which `begin` to `end` is in use.
typedef struct jn_store {
    jn_cell cell;
    uint32_t begin, end;
    char data[];
} jn_store;

JN_INLINE jn_frame *jn_frame_new(jn_vm *vm, jn_frame *parent, size_t slot_count) {
    jn_frame *frame =
        jn_allocate(vm, JN_KIND_FRAME, sizeof *frame + slot_count * sizeof(jn_lazy), slot_count);
    frame->parent = parent;
    return frame;
}

JN_INLINE jn_lazy jn_delay(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    if (node->op == JN_OP_CONSTANT && vm->depth < vm->near_depth) return jn_ready(node->constant);
    jn_thunk *thunk = jn_allocate(vm, JN_KIND_THUNK, sizeof *thunk, 0);
    thunk->frame = frame;
    thunk->code = node;
    return (jn_lazy){(uintptr_t)thunk + JN_TAG_THUNK};
}

static inline uint32_t jn_hash_text(const jn_vm *vm, lockstep_text text) {
    uint32_t hash = (uint32_t)ls_hash_text(vm->seed, text);
    return hash ? hash : 1;
}

uint32_t jn_hash_slowly(jn_vm *vm, jn_string *string);

JN_INLINE uint32_t jn_hash(jn_vm *vm, jn_string *string) {
    return JN_LIKELY(string->hash) ? string->hash : jn_hash_slowly(vm, string);
}

static inline bool jn_same_string(const jn_string *a, const jn_string *b) {
    return a == b || ls_text_equal(jn_text(a), jn_text(b));
}

// Passes on a pointer from an arena or the allocator, or stops if it is NULL.
static inline void *jn_granted(jn_vm *vm, void *memory) {
    if (JN_UNLIKELY(!memory)) jn_stop(vm, LOCKSTEP_STOP_NONE);
    return memory;
}

// ---- Frames of the language's stack ----

enum { JN_ENTRY_DROPPABLE = 1, JN_ENTRY_SHIFT = 48 };

JN_INLINE uint64_t jn_entry_for(const jn_node *site, size_t frames) {
    return (uintptr_t)site | (uint64_t)frames << JN_ENTRY_SHIFT;
}

static inline const jn_node *jn_entry_site(uint64_t entry) {
    return (const jn_node *)(uintptr_t)(entry & (((uint64_t)1 << JN_ENTRY_SHIFT) - 2));
}

static inline size_t jn_entry_frames(uint64_t entry) {
    return (size_t)(entry >> JN_ENTRY_SHIFT);
}

// The site of whatever runs inside the standard library.
extern const jn_node jn_std_site;

#define JN_OVERFLOW "max stack frames exceeded."

// Grows the trace, or raises that.
__attribute__((cold)) void jn_make_room(jn_vm *vm, const jn_node *site, size_t frames);

JN_INLINE void jn_need_frames(jn_vm *vm, const jn_node *site, size_t frames) {
    if (JN_UNLIKELY(vm->depth + frames > vm->room)) jn_make_room(vm, site, frames);
}

// Returns the depth to go back to.
JN_INLINE size_t jn_push(jn_vm *vm, const jn_node *site, size_t frames) {
    jn_need_frames(vm, site, frames);
    size_t depth = vm->depth;
    vm->trace[depth] = jn_entry_for(site, frames);
    vm->depth = depth + frames;
    return depth;
}

// Called by a call, once it knows its function.
JN_INLINE bool jn_drop_caller(jn_vm *vm, const jn_node *call) {
    if (JN_LIKELY(!call->tail || !(vm->trace[vm->depth - 1] & JN_ENTRY_DROPPABLE))) return false;
    vm->depth--;
    return true;
}

// ---- Running code ----

JN_INLINE jn_value jn_run(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    return jn_runners[node->op](vm, node, frame);
}

// The value of a literal or of a forced variable in `frame`, or else JN_ABSENT.
JN_INLINE jn_value jn_peek(const jn_node *node, const jn_frame *frame) {
    if (node->op > JN_OP_SLOT) return JN_ABSENT;
    if (node->op == JN_OP_CONSTANT) return node->constant;
    uint64_t bits = frame->slots[node->slot].bits;
    return jn_has_tag(bits, JN_TAG_THUNK) ? JN_ABSENT : (jn_value){bits};
}

JN_INLINE jn_value jn_operand(jn_vm *vm, const jn_node *node, jn_frame *frame) {
    if (node->op == JN_OP_CONSTANT) return node->constant;
    if (node->op == JN_OP_SLOT && !jn_has_tag(frame->slots[node->slot].bits, JN_TAG_THUNK))
        return (jn_value){frame->slots[node->slot].bits};
    return jn_run(vm, node, frame);
}

// Runs a JN_OP_MEMBER. Where go-jsonnet writes a member in Jsonnet, a file's first look-up takes a frame.
JN_INLINE jn_value jn_look_up(jn_vm *vm, const jn_node *node) {
    if (JN_UNLIKELY(!*node->member.is_known)) {
        jn_need_frames(vm, node,
                       jn_is_written_in_jsonnet(jn_untag(node->member.function.bits, JN_TYPE_FUNCTION)));
        *node->member.is_known = true;
    }
    return node->member.function;
}

jn_value jn_run_on_new_stack(jn_vm *vm, const jn_node *node, jn_frame *frame);

// Runs `node` some frames below `site`.
JN_INLINE jn_value jn_run_below(jn_vm *vm, const jn_node *site, size_t frames, const jn_node *node,
                                jn_frame *frame) {
    size_t depth = jn_push(vm, site, frames);
    jn_value value =
        jn_stack_is_low(&vm->stack) ? jn_run_on_new_stack(vm, node, frame) : jn_run(vm, node, frame);
    vm->depth = depth;
    return value;
}

JN_INLINE jn_value jn_operand_below(jn_vm *vm, const jn_node *site, size_t frames, const jn_node *node,
                                    jn_frame *frame) {
    jn_value value = jn_peek(node, frame);
    if (!jn_is_absent(value) && vm->depth + frames <= vm->room) return value;
    return jn_run_below(vm, site, frames, node, frame);
}

// Unlike the functions in runtime.h, these take the site and leave the vm's undefined.
jn_value jn_force_at(jn_vm *vm, const jn_node *site, jn_lazy thunk);
jn_value jn_call_named(jn_vm *vm, const jn_node *site, jn_value function, size_t count,
                       jn_string *const *names, const jn_lazy *items);

JN_INLINE jn_value jn_force_slot(jn_vm *vm, const jn_node *site, jn_lazy *slot) {
    if (!jn_has_tag(slot->bits, JN_TAG_THUNK)) return (jn_value){slot->bits};
    jn_lazy thunk = *slot;
    jn_value value = jn_force_at(vm, site, thunk);
    if (slot->bits == thunk.bits) *slot = jn_ready(value); // unless std.removeAt has moved it
    return value;
}

_Noreturn __attribute__((cold)) void jn_raise_expected_at(jn_vm *vm, const jn_node *site, jn_value actual,
                                                          jn_type expected);

JN_INLINE bool jn_truth_at(jn_vm *vm, const jn_node *site, jn_value value) {
    if (JN_UNLIKELY(!jn_is_boolean(value))) jn_raise_expected_at(vm, site, value, JN_TYPE_BOOLEAN);
    return jn_as_boolean(value);
}

// ---- Between the runtime's files ----

_Noreturn void jn_raise_static(jn_vm *vm, jn_source *source, const jast_error *error);
_Noreturn void jn_raise_unreadable(jn_vm *vm, lockstep_text complaint);
void jn_append_static_error(ls_buffer *out, const jn_source *source, const jast_error *error);

// A terminated copy that lasts as long as the result.
lockstep_text jn_result_text(jn_vm *vm, lockstep_text text);

// Lets the top-level value be written after a dropped error.
void jn_forget_dropped_error(jn_vm *vm);

// Closes the buffers that were opened after `last`, which may be NULL.
void jn_buffers_unwind(jn_vm *vm, jn_buffer *last);
void jn_buffers_free(jn_vm *vm);

jn_lazy jn_setting_value(jn_vm *vm, jn_setting *setting, const char *kind);
jn_value jn_call_host(jn_vm *vm, const jn_setting *native, const jn_lazy *arguments);

// Writes `value` into the vm's output and result.
void jn_manifest(jn_vm *vm, jn_value value, lockstep_jsonnet_output output);

#endif
