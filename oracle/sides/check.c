#include "sides/check.h"

#include "gen/grammar.h"
#include "os/clock.h"
#include "os/console.h"
#include "sides/adapters.h"
#include "sides/link.h"
#include "sides/side.h"
#include "store/corpus.h"
#include "store/project.h"

#include <inttypes.h>

enum {
    SAMPLES = 8,
    SAMPLE_BYTES = 400,
    PIPELINED = 200,
    LONG_LINE_BYTES = 300000 // several times what a pipe holds
};

typedef struct checker {
    process_setup program;
    const language *const *languages; // that it may have, ending with NULL
    adapter_link link;
    hello greeting;
    double timeout;
    uint64_t sent, received;
    ls_arena *arena;
    check_report *report;

    // A request that the adapter has accepted, for the rules of the wire.
    const language *lang;
    request accepted;
} checker;

static void judge(checker *self, const char *rule, const char *fault, const char *advice) {
    *LIST_ADD(&self->report->rules) = (checked_rule){rule, fault, fault ? advice : NULL};
}

// ---- The wire ----

static const char *start(checker *self) {
    const char *fault = link_start(&self->link, &self->program, self->timeout, self->arena, &self->greeting);
    self->report->is_cut_short = fault != NULL;
    return fault;
}

// An implementation may die of a seed, which is no fault of its adapter's.
static const char *revive(checker *self, lockstep_text context) {
    if (self->link.child.id) return NULL;
    const char *fault = start(self);
    self->received = self->sent;
    if (!fault) link_queue_setup(&self->link, context);
    return fault;
}

static void send(checker *self, const language *lang, const request *asked) {
    link_queue_request(&self->link, ++self->sent, lang, asked);
}

// Sends the accepted request with one more member, given as JSON.
static void send_with_member(checker *self, const char *member) {
    send(self, self->lang, &self->accepted);
    self->link.outgoing.length -= strlen("}\n");
    ls_buffer_format(&self->link.outgoing, ",%s}\n", member);
}

// Returns NULL, or the fault. After one, replies can no longer be matched to requests.
static const char *receive(checker *self, answer *out) {
    lockstep_text line;
    const char *fault = "interrupted";
    switch (link_read_line(&self->link, self->timeout, &line)) {
    case LINK_LINE: fault = link_read_reply(line, ++self->received, &self->greeting, self->arena, out); break;
    case LINK_SILENT: fault = arena_format(self->arena, "no reply came in %g s", self->timeout); break;
    case LINK_FLOODED: fault = "its reply does not end with a line break within 16 MiB"; break;
    case LINK_ENDED:
        fault = arena_format(self->arena, "it ended with %s",
                             process_describe(link_stop(&self->link, 1), self->arena));
        break;
    case LINK_INTERRUPTED: break;
    }
    if (fault) self->report->is_cut_short = true;
    return fault;
}

static const char *describe(const answer *given, ls_arena *arena) {
    lockstep_text message = given->fields[FIELD_MESSAGE];
    return arena_format(arena, "\"%s\"%s%.*s", answer_status_name(given->status), message.length ? ": " : "",
                        LS_PRINTF_TEXT(message.length ? message : LS_TEXT("")));
}

static const char *receive_status(checker *self, answer_status expected) {
    answer given;
    const char *fault = receive(self, &given);
    if (fault || given.status == expected) return fault;
    return arena_format(self->arena, "the status is not \"%s\" but %s", answer_status_name(expected),
                        describe(&given, self->arena));
}

static const char *receive_any(checker *self) {
    answer given;
    return receive(self, &given);
}

static const char *try_pipelining(checker *self) {
    for (int i = 0; i < PIPELINED; i++) send(self, self->lang, &self->accepted);
    const char *fault = NULL;
    while (self->received < self->sent && !self->report->is_cut_short) {
        const char *latest = receive_status(self, ANSWER_OK);
        if (latest) fault = latest;
    }
    return fault;
}

static const char *try_unknown_member(checker *self) {
    send_with_member(self, "\"from_a_later_release\":{\"a\":[1]}");
    return receive_status(self, ANSWER_OK);
}

static const char *try_long_line(checker *self) {
    send_with_member(self, arena_format(self->arena, "\"padding\":\"%*s\"", LONG_LINE_BYTES, ""));
    return receive_status(self, ANSWER_OK);
}

static const char *try_input(checker *self, lockstep_text input) {
    send(self, self->lang, &(request){.input = input, .op = self->accepted.op});
    return receive_any(self);
}

static const char *try_awkward_text(checker *self) {
    return try_input(self, LS_TEXT("'\0\r\n\"\\ \xC3\xA9 \xC2\x85 \xE2\x80\xA8 \xF0\x9F\x98\x80'"));
}

static const char *try_empty_input(checker *self) {
    return try_input(self, LS_TEXT(""));
}

static const char *try_base64(checker *self) {
    return try_input(self, LS_TEXT("'\xFF'"));
}

static const char *try_unknown_op(checker *self) {
    send(self, self->lang, &(request){.input = self->accepted.input, .op = LS_TEXT("no-such-op")});
    return receive_status(self, ANSWER_UNSUPPORTED);
}

static const char *try_ending(checker *self) {
    process_close(&self->link.child.input);
    lockstep_text line;
    link_event event = link_read_line(&self->link, self->timeout, &line);
    if (event == LINK_LINE || event == LINK_FLOODED) return "it prints more than its replies";
    if (event != LINK_ENDED) return arena_format(self->arena, "it still runs after %g s", self->timeout);
    int status = link_stop(&self->link, self->timeout);
    return status ? arena_format(self->arena, "it ended with %s", process_describe(status, self->arena))
                  : NULL;
}

static const struct {
    const char *(*attempt)(checker *self);
    const char *rule, *advice;
} wire_rules[] = {
    {try_pipelining, "answers many requests in order",
     "Several lines may arrive in one read, and a read may end inside a line. Keep no state between cases."},
    {try_unknown_member, "ignores unknown members", "Later releases may add members to a request."},
    {try_long_line, "reads a long line", "A request may be many megabytes long."},
    {try_awkward_text, "replies to awkward text",
     "An input may hold NUL and any other character. Lines are UTF-8, and only \\n ends one."},
    {try_empty_input, "replies to an empty input", "An empty input is a case like any other."},
    {try_base64, "replies to input_base64",
     "An input that is not UTF-8 comes as \"input_base64\", without \"input\". It may be unsupported."},
    {try_unknown_op, "declines an unknown op", "Answer \"unsupported\" to an \"op\" that it does not have."},
    {try_ending, "exits at the end of its input", "Exit with status 0 when stdin closes."},
};

// ---- Answers ----

// What the adapter made of some short seeds that the C engine accepts, if there is one.
typedef struct sampling {
    const char *fault; // of the wire
    size_t accepted;
    const char *first_refusal;
    bool expects[FIELD_COUNT], has[FIELD_COUNT];
} sampling;

static void sample_op(checker *self, const corpus *seeds, void *engine, lockstep_text op, sampling *out) {
    size_t asked_count = 0;
    for (size_t i = 0; i < seeds->cases.count && asked_count < SAMPLES && !out->fault; i++) {
        request asked = {.input = seeds->cases.items[i].asked.input, .op = op};
        if (asked.input.length > SAMPLE_BYTES) continue;
        answer ours = seeds->lang->run ? seeds->lang->run(engine, &asked, self->arena)
                                       : (answer){ANSWER_OK, .fields = {{0}}};
        if (ours.status != ANSWER_OK) continue;
        asked_count++;
        if ((out->fault = revive(self, seeds->context))) break;
        send(self, seeds->lang, &asked);
        answer theirs;
        const char *fault = receive(self, &theirs);
        if (fault && self->link.child.id) {
            out->fault = fault;
            break;
        }
        if (fault) theirs = answer_saying(ANSWER_CRASH, fault);
        if (theirs.status != ANSWER_OK) {
            if (!out->first_refusal) out->first_refusal = describe(&theirs, self->arena);
            continue;
        }
        out->accepted++;
        for (answer_field field = 0; field < FIELD_STAGE; field++) {
            out->expects[field] |= ours.fields[field].data != NULL;
            out->has[field] |= theirs.fields[field].data != NULL;
        }
        if (self->lang) continue;
        self->lang = seeds->lang;
        self->accepted = request_copy(&asked, self->arena);
    }
}

static void judge_sampling(checker *self, const language *lang, const sampling *sampled) {
    const char *rule = arena_format(self->arena, "answers %s", lang->name);
    if (sampled->fault) {
        judge(self, rule, sampled->fault,
              "Each request gets one flushed line of JSON with its \"id\"; a \"setup\" line gets none. "
              "Logs go to stderr.");
    } else if (!sampled->accepted) {
        judge(self, rule,
              arena_format(self->arena, "it accepts no valid input; its first answer is %s",
                           sampled->first_refusal ? sampled->first_refusal : "missing"),
              "The text is in the request's \"input\". A result has the status \"ok\".");
    } else {
        answer_field field = 0;
        while (field < FIELD_STAGE && (sampled->has[field] || !sampled->expects[field])) field++;
        judge(self, rule,
              field == FIELD_STAGE
                  ? NULL
                  : arena_format(self->arena, "its \"ok\" replies have no \"%s\"", answer_field_name(field)),
              "Without it, every result would differ from the reference's.");
    }
}

static bool check_answers(checker *self, const language *lang) {
    lockstep_text context;
    if (!corpus_context(lang, self->arena, &context)) return false;
    corpus seeds = corpus_make(lang, context);
    void *engine = language_open(lang, (engine_setup){.context = context});
    bool is_ready = engine ? corpus_add_folders(&seeds, "seeds") : problem("the context is not usable");
    if (is_ready) {
        if (lang->grammar_path) corpus_add_generated(&seeds, NULL, "invalid", SAMPLES);
        link_queue_setup(&self->link, context);
        sampling sampled = {0};
        sample_op(self, &seeds, engine, LS_TEXT(""), &sampled);
        // A linter or a formatter has only another op.
        for (const char *const *op = lang->ops; op && *op && !sampled.accepted; op++)
            sample_op(self, &seeds, engine, ls_text_of(*op), &sampled);
        if (sampled.accepted && !sampled.fault) sampled.fault = revive(self, context);
        judge_sampling(self, lang, &sampled);
    }
    if (engine) lang->close(engine);
    corpus_free(&seeds);
    return is_ready;
}

// ---- The hello ----

static bool is_feature(checker *self, lockstep_text name) {
    for (const language *const *lang = self->languages; *lang; lang++) {
        if (!hello_has_language(&self->greeting, (*lang)->name)) continue;
        const grammar *rules = language_grammar(*lang, NULL, self->arena);
        text_list features = rules ? grammar_features(rules) : (text_list){0};
        if (text_list_find(features, name) < features.count) return true;
    }
    return false;
}

static void check_hello(checker *self) {
    const language *const *lang = self->languages;
    while (*lang && !hello_has_language(&self->greeting, (*lang)->name)) lang++;
    judge(self, "names a language",
          *lang ? NULL : arena_format(self->arena, "none of [%s] is known", self->greeting.languages),
          "`lockstep languages` lists them. Name one of your own with --lang.");
    if (!*lang || !self->greeting.lacks || !*self->greeting.lacks) return;
    const char *fault = NULL;
    for (const char *word = self->greeting.lacks; *word && !fault; word += *word == ',') {
        lockstep_text name = ls_text(word, strcspn(word, ","));
        if (!is_common_feature(name) && !is_feature(self, name))
            fault = arena_format(self->arena, "there is no feature '%.*s'", LS_PRINTF_TEXT(name));
        word += name.length;
    }
    judge(self, "lacks only real features", fault, "`lockstep gen LANG --features` lists them.");
}

static bool check_all(checker *self) {
    const char *fault = start(self);
    judge(self, "says hello", fault, "The first line is like {\"protocol\":1,\"languages\":[\"expr\"]}.");
    if (fault) return true;
    check_hello(self);
    for (const language *const *lang = self->languages; *lang && !self->report->is_cut_short; lang++)
        if (hello_has_language(&self->greeting, (*lang)->name) && !check_answers(self, *lang)) return false;
    if (!self->lang) self->report->is_cut_short = true;
    for (size_t i = 0; i < LS_COUNT(wire_rules) && !self->report->is_cut_short; i++)
        judge(self, wire_rules[i].rule, wire_rules[i].attempt(self), wire_rules[i].advice);
    return true;
}

static const char *const *command_of(const char *name, ls_arena *arena) {
    if (ls_text_starts_with(ls_text_of(name), LS_TEXT("exec:")))
        return adapter_shell_command(name + strlen("exec:"), arena);
    adapter declared;
    if (!adapter_exists(name)) {
        problem("only exec:COMMAND or a named adapter speaks the protocol, and '%s' is neither", name);
        return NULL;
    }
    if (!adapter_find(name, arena, &declared)) return NULL;
    return adapter_require_installed(&declared) ? declared.command : NULL;
}

bool check_adapter(const char *name, const language *only, double timeout, ls_arena *arena,
                   check_report *out) {
    *out = (check_report){0};
    const project *own = project_current();
    if (!own) return false;
    const project_implementation *named = project_find(own, name);
    const char *const *command = command_of(named ? named->command : name, arena);
    if (!command) return false;
    checker self = {{command, named && *project_folder() ? project_folder() : NULL, NULL},
                    .timeout = timeout,
                    .arena = arena,
                    .report = out};
    const language *const alone[] = {only, NULL};
    self.languages = only ? alone : languages;
    bool is_tested = check_all(&self);
    link_stop(&self.link, 0);
    out->log = ls_arena_text(arena, ls_buffer_text(&self.link.log));
    link_free(&self.link);
    return is_tested && !interrupted();
}
