// The errors that std.manifestYamlDoc drops in go-jsonnet v0.21.0.
//
// Go does not pop the frames of a failed expression. So once it has dropped such an error, whatever was
// waiting for the text runs in the wrong frame: it crashes when it takes a frame, and either crashes or finds
// a stranger's value when it reads a variable. We go on, as Go does, only while neither happens. Otherwise
// the evaluation ends with the error that was dropped, so that no damaged text leaves a run that Go stops.
#include "jsonnet/runtime/vm.h"

// Whether the expression at `site`, and those around it, can finish without their variables.
static bool needs_no_frame(const jn_node *site) {
    if (site->op >= JN_SITE || site->op == JN_OP_ARRAY_FOR || site->op == JN_OP_OBJECT_FOR) return false;
    if (site->op == JN_OP_BUILTIN_CALL &&
        jn_is_written_in_jsonnet(jn_untag(site->call.target->member.function.bits, JN_TYPE_FUNCTION)))
        return false;
    return site->is_last;
}

// The first entry is the evaluator's own. Writing the result takes one frame above those that were left.
static bool can_go_on(const jn_vm *vm) {
    for (size_t depth = 1; depth < vm->depth; depth++)
        if (jn_entry_frames(vm->trace[depth]) > 1 || !needs_no_frame(jn_entry_site(vm->trace[depth])))
            return false;
    return needs_no_frame(vm->site) && vm->failing_depth < vm->options.max_stack;
}

static void forget_error(jn_vm *vm) {
    vm->result = (lockstep_jsonnet_result){.document_count = vm->result.document_count};
}

void jn_drop_error(jn_vm *vm) {
    if (vm->meter.stop || vm->is_restarting || vm->is_corrupt) jn_rethrow(vm);

    // The frames of +: and of writing JSON do pop themselves, so an error in those alone does no harm.
    if (vm->failing_depth <= vm->depth) {
        forget_error(vm);
        return;
    }
    vm->is_corrupt = true;
    if (!can_go_on(vm)) jn_rethrow(vm);
    jn_do_without(vm, JN_ALL_SHORTCUTS);
    vm->room = 0;
}

void jn_forget_dropped_error(jn_vm *vm) {
    if (!vm->is_corrupt) return;
    vm->is_corrupt = false;
    forget_error(vm);
}
