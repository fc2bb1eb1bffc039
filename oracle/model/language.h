// All that the harness knows of a language. A built-in descriptor lives in a folder of oracle/languages/
// and has a row in oracle/languages/table.c. That of a user's own language is made from its files.
#ifndef LOCKSTEP_MODEL_LANGUAGE_H
#define LOCKSTEP_MODEL_LANGUAGE_H

#include "gen/generator.h"
#include "gen/syntax.h"
#include "model/answer.h"
#include "model/request.h"

typedef enum compare_level { COMPARE_STATUS, COMPARE_VALUE, COMPARE_MESSAGE } compare_level;

// What an answer's `text` is, which decides how it is compared at the `value` level.
typedef enum output_form {
    OUTPUT_BYTES,
    OUTPUT_LINE,            // bytes, to which a plain command may add a final line break
    OUTPUT_JSON,            // a JSON value; what is not JSON is bytes
    OUTPUT_JSON_OF_DOUBLES, // the same, but its numbers may be printed to any precision (model/same_value.h)
    OUTPUT_IGNORED,         // not compared at any level
} output_form;

// By its name in a language.json. False if there is none.
bool output_form_named(const char *name, output_form *out);

// What a case takes from the file system when a plain command runs it.
typedef enum file_use {
    USES_OWN_FILES,     // at most the files that it brings
    USES_OWN_NAME,      // also the path by which it was named
    USES_OUTSIDE_FILES, // it may read a file that is not its own
} file_use;

// One comparison that `make diff` runs.
typedef struct recorded_pair {
    const char *impl, *against;
    compare_level level;
    const char *op; // NULL for the default
} recorded_pair;

typedef struct engine_setup {
    bool next;                   // `c-next`
    lockstep_text context;       // the JSON object of named values for requests that bring none; may be empty
    lockstep_budget budget;      // a field that is 0 takes the descriptor's own bound for harness runs
    const struct language *lang; // set by language_open
} engine_setup;

typedef struct language {
    const char *name;
    const char *file_ending;    // with its dot
    const char *input_name;     // the file that the input is, where a program can ask; or NULL
    const char *reference;      // the oracle whose answer is right; NULL if there is no engine
    const char *next_reference; // the one that `c-next` follows; NULL if there is no `c-next`
    bool has_context;           // whether it takes the protocol's `setup.context`
    const char *const *ops;     // those besides the default, ending with NULL; may be NULL
    const recorded_pair *pairs; // ending with a row of zeros
    uint64_t hunt_steps;        // optional: the most work that a hunt allows one input of the default op
    output_form output;         // of the default op; that of any other is bytes, unless `output_of` says
    bool skips_bom;             // its command reads a file without its byte order mark

    const struct corpus_reader *reader; // optional: takes cases from a project's files (store/corpus.h)
    const struct side_form *forms;      // optional: forms of implementation of its own (sides/side.h)

    // The state that the functions below work with: the C engine, or else a parser for the grammar. Call
    // `open` through language_open. It copies what it needs, and returns NULL if the context is not usable.
    // One such state serves one thread at a time.
    void *(*open)(const engine_setup *setup);
    void (*close)(void *engine);

    // NULL if there is no engine. Answers one request, whose `op` is empty or one of `ops`. The answer's
    // texts are in `arena` or are constants. A spent budget is ANSWER_LIMIT, and an option that it cannot
    // honour ANSWER_UNSUPPORTED.
    answer (*run)(void *engine, const request *asked, ls_arena *arena);

    // Optional: rewrites any implementation's ok or error answer into the form that is compared, such
    // as a message without its stack trace. What is recorded and shown is the original.
    void (*normalize)(const request *asked, answer *given, ls_arena *arena);

    // Optional: the form of one request's output, where that depends on its op or options.
    output_form (*output_of)(const request *asked);

    // Optional: whether the case surely uses `feature`, one of the grammar's. A side that lacks the feature
    // is not asked about it.
    bool (*uses_feature)(const request *asked, lockstep_text feature);

    // Needed if a case can name files. In doubt it says USES_OUTSIDE_FILES, which keeps the case from `cli:`.
    file_use (*file_use_of)(const request *asked);

    // These tie the rules of the language's grammar to the syntax of a text.

    // Optional: adds the nodes and tokens of `source`, which is a case's input or one of its files. For
    // a source that does not parse it adds what it has, or nothing. The caller calls syntax_finish.
    void (*spans)(void *engine, lockstep_text source, syntax *out);

    // Optional; ends with a row of zeros.
    const simplest_texts *simplest;

    // Optional, in the same form: for a rule, one text that parses but fails when it is evaluated.
    const simplest_texts *failing;

    // Optional: source text for the value of `node`, a span of `asked->input`, taken on its own. Its
    // `data` is NULL if there is none.
    lockstep_text (*value_of)(void *engine, const request *asked, const syntax_span *node, ls_arena *arena);

    // A user's own language has a `path`, by which it was named, and may have the rest.
    const char *path;
    const char *grammar_path, *grammar_start;
    const char *context_path;
    const char *const *seeds; // files and folders, ending with NULL
} language;

// The side that holds an implementation of a user's language to its grammar.
#define GRAMMAR_SIDE "grammar"

// The `kind` of its ok answers. In a user's language, such an answer agrees with any value.
#define KIND_OF_NO_VALUE "Valid"

// Makes the descriptors of users' languages, for the functions below. oracle/languages/table.c sets it.
typedef struct language_loader {
    bool (*claims)(const char *word);
    const language *(*find)(const char *path, ls_buffer *error);
    const language *(*restore)(const char *name, const cJSON *stored);
} language_loader;
extern const language_loader *languages_loader;

// The built-in languages, ending with NULL. oracle/languages/table.c sets it.
extern const language *const *languages;

// A built-in language, or NULL.
const language *language_named(const char *name);

// A built-in language by its name, or a user's by the path of its grammar or folder. One path always gives
// the same descriptor, which lasts as long as the program. On failure returns NULL and appends the cause to
// `error`. One thread at a time.
const language *language_find(const char *name_or_path, ls_buffer *error);

// Whether language_find takes `word` for a path.
bool language_is_path(const char *word);

// What language_find takes to give `self`, also in another process with the same working folder.
static inline const char *language_argument_for(const language *self) {
    return self->path ? self->path : self->name;
}

// Writes the members by which a stored file finds its language again into an open object.
void language_write(const language *self, json_writer *writer);

// The language that those members of `object` name, or NULL. A user's language whose files are not found
// gets a stand-in without a grammar or seeds, which is enough to show and to store its findings.
const language *language_read(const cJSON *object);

static inline void *language_open(const language *self, engine_setup setup) {
    setup.lang = self;
    return self->open(&setup);
}

// The grammar, in `arena`, less the features in `without` (commas between; may be NULL). NULL if it can
// produce nothing without those. A language that has only samples gets one of lines, brackets and tokens.
const grammar *language_grammar(const language *self, const char *without, ls_arena *arena);

// What grammar_load takes to give that, and to say why it cannot.
grammar_setup language_grammar_setup(const language *self, const char *without);

// A generator of `rules` whose pools hold what is in `context`, which may be empty. `op` may be NULL.
generator *language_generator(const grammar *rules, const char *op, lockstep_text context);

// Replaces `out` with the finished syntax of `source`. `parser` is what language_open gave.
void language_parse(const language *self, void *parser, lockstep_text source, syntax *out);

// The texts that `table` has for `rule`, ending with NULL. Either argument may be NULL.
const char *const *texts_of_rule(const simplest_texts *table, const char *rule);

// Whether it is among the simplest texts of any rule.
bool is_simplest_text(const language *lang, lockstep_text text);

bool language_has_op(const language *self, lockstep_text op);

#endif
