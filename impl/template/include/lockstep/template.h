// The polyspec template language: parsing, rendering, tokens and formatting.
//
// Three objects take part:
//
//   - an engine holds the options, the host's functions, the templates that it has loaded and its
//     working memory, and is used by one thread at a time;
//   - a template is a parsed source, which can be rendered often;
//   - a store holds values: the data that templates are rendered with.
//
// Engines on several threads may share templates, and values that are already made.
//
//     lockstep_template_engine *engine = lockstep_template_engine_new(NULL);
//     lockstep_template_store *store = lockstep_template_store_new(NULL, NULL);
//     lockstep_template_request request = {.data = lockstep_template_from_json(store, json)};
//
//     lockstep_template *page;
//     lockstep_text html;
//     if (!lockstep_template_parse(engine, name, source, &page) ||
//         !lockstep_template_render(engine, page, &request, &html)) {
//         puts(lockstep_template_engine_error(engine)->message.data);
//     }
//
// In every struct that a caller fills, all zeros is the default. A function that takes an engine
// returns false on failure, and the engine's error says why. The texts that it gives belong to the
// engine, have a terminator, and are valid until the engine is used again.
#ifndef LOCKSTEP_TEMPLATE_H
#define LOCKSTEP_TEMPLATE_H

#include "lockstep/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lockstep_template lockstep_template;
typedef struct lockstep_template_engine lockstep_template_engine;
typedef struct lockstep_template_store lockstep_template_store;
typedef struct lockstep_template_object lockstep_template_object;
typedef struct lockstep_template_folder lockstep_template_folder;

// ---- Errors ----

// The language's error codes. New ones go at the end.
#define LOCKSTEP_TEMPLATE_CODES(X)                                                                           \
    X(E_LEX_INVALID_UTF8)                                                                                    \
    X(E_PARSE_UNTERMINATED_TAG)                                                                              \
    X(E_PARSE_UNTERMINATED_COMMENT)                                                                          \
    X(E_PARSE_UNTERMINATED_STRING)                                                                           \
    X(E_PARSE_UNEXPECTED_TOKEN)                                                                              \
    X(E_PARSE_INVALID_NUMBER)                                                                                \
    X(E_PARSE_INVALID_ESCAPE)                                                                                \
    X(E_PARSE_UNEXPECTED_CLOSE)                                                                              \
    X(E_PARSE_UNCLOSED_BLOCK)                                                                                \
    X(E_PARSE_ELSE_OUTSIDE_BLOCK)                                                                            \
    X(E_PARSE_DUPLICATE_ELSE)                                                                                \
    X(E_PARSE_ELSEIF_AFTER_ELSE)                                                                             \
    X(E_PARSE_ELSEIF_NOT_IN_IF)                                                                              \
    X(E_PARSE_RESERVED_NAME)                                                                                 \
    X(E_PARSE_INVALID_PATH)                                                                                  \
    X(E_PARSE_INVALID_BLOCK_TAG)                                                                             \
    X(E_PARSE_INVALID_WRAPPER)                                                                               \
    X(E_PARSE_INVALID_DIRECTIVE)                                                                             \
    X(E_LOAD_NOT_FOUND)                                                                                      \
    X(E_LOAD_FAILED)                                                                                         \
    X(E_LOAD_CYCLE)                                                                                          \
    X(E_LOAD_OUTSIDE_ROOT)                                                                                   \
    X(E_DATA_INVALID_JSON)                                                                                   \
    X(E_DATA_INVALID_UTF8)                                                                                   \
    X(E_DATA_NUMBER_RANGE)                                                                                   \
    X(E_DATA_NUMBER_NOT_FINITE)                                                                              \
    X(E_DATA_DEPTH)                                                                                          \
    X(E_DATA_UNSUPPORTED_TYPE)                                                                               \
    X(E_RUNTIME_TYPE)                                                                                        \
    X(E_RUNTIME_COMPARE)                                                                                     \
    X(E_RUNTIME_DIV_ZERO)                                                                                    \
    X(E_RUNTIME_STRINGIFY)                                                                                   \
    X(E_RUNTIME_UNKNOWN_FUNCTION)                                                                            \
    X(E_RUNTIME_ARITY)                                                                                       \
    X(E_RUNTIME_HOST_FUNCTION)                                                                               \
    X(E_RUNTIME_UNKNOWN_LOOP)                                                                                \
    X(E_RUNTIME_BLOCK_UNDEFINED)                                                                             \
    X(E_RUNTIME_BLOCK_REDEFINED)                                                                             \
    X(E_RUNTIME_DEPTH)                                                                                       \
    X(E_RUNTIME_LIMIT)                                                                                       \
    X(E_INTERNAL)

typedef enum lockstep_template_code {
    LOCKSTEP_TEMPLATE_NO_CODE, // the formatter's own failures have none
#define LOCKSTEP_TEMPLATE_ENUMERATE(name) LOCKSTEP_TEMPLATE_##name,
    LOCKSTEP_TEMPLATE_CODES(LOCKSTEP_TEMPLATE_ENUMERATE)
#undef LOCKSTEP_TEMPLATE_ENUMERATE
} lockstep_template_code;

// Such as "E_RUNTIME_TYPE"; NULL for no code.
const char *lockstep_template_code_name(lockstep_template_code code);

typedef struct lockstep_template_error {
    lockstep_template_code code;
    lockstep_stop stop;  // set if the budget or the allocator ended the work; the code is E_RUNTIME_LIMIT
    const char *reason;  // from the formatter "parse", "html" or "invariant"; otherwise NULL
    lockstep_text name;  // of the template that holds the position
    size_t line, column; // from 1, the column in bytes; both 0 if no place in a source is at fault
    size_t offset, end;  // bytes, counted after any byte order mark
    lockstep_text message;
    bool unspecified; // the language leaves this case open, so another engine may answer otherwise
} lockstep_template_error;

// ---- Values ----

typedef enum lockstep_template_kind {
    LOCKSTEP_TEMPLATE_NULL,
    LOCKSTEP_TEMPLATE_BOOL,
    LOCKSTEP_TEMPLATE_NUMBER,
    LOCKSTEP_TEMPLATE_STRING,
    LOCKSTEP_TEMPLATE_LIST,
    LOCKSTEP_TEMPLATE_MAP,
    LOCKSTEP_TEMPLATE_OBJECT,
    // What could not be made. A list or map of it is a failure too, and rendering with one reports
    // its cause, so a host need not check each value that it makes.
    LOCKSTEP_TEMPLATE_FAILURE,
} lockstep_template_kind;

// Immutable, and passed by value. Read its fields freely, but make it with the functions below.
// All zeros is null.
typedef struct lockstep_template_value {
    uint8_t kind;
    uint8_t depth;   // 0 for a scalar; at most 64
    uint8_t safe;    // a string that an echo tag does not escape
    uint8_t home;    // the engine's own
    uint32_t length; // bytes of a string, members of a list, entries of a map; the code of a failure
    union {
        bool boolean;
        double number;
        const char *string; // UTF-8 without a terminator; the terminated message of a failure
        const struct lockstep_template_value *members; // a map's are its keys and values in turn
        const lockstep_template_object *object;
    } as;
} lockstep_template_value;

// Values live as long as their store. Both arguments may be NULL, and the budget is for the store's
// whole life. Returns NULL if memory runs out.
lockstep_template_store *lockstep_template_store_new(const lockstep_allocator *allocator,
                                                     const lockstep_budget *budget);
void lockstep_template_store_free(lockstep_template_store *store);

// These copy the text or array that they are given. What the language refuses as data (invalid
// UTF-8, a magnitude above 2^53 - 1, a 65th level) gives a failure with that E_DATA code.
lockstep_template_value lockstep_template_from_json(lockstep_template_store *store, lockstep_text json);
lockstep_template_value lockstep_template_bool(bool value);
lockstep_template_value lockstep_template_number(double value);
lockstep_template_value lockstep_template_string(lockstep_template_store *store, lockstep_text text);
lockstep_template_value lockstep_template_list(lockstep_template_store *store,
                                               const lockstep_template_value *members, size_t count);

// `members` holds `count` keys and their values in turn. A repeated key keeps its first place and
// takes its last value.
lockstep_template_value lockstep_template_map(lockstep_template_store *store,
                                              const lockstep_template_value *members, size_t count);

// The entry of a map; null if there is none.
lockstep_template_value lockstep_template_get(lockstep_template_value map, lockstep_text key);

// ---- Host functions and objects ----

// All of it is valid only during the call.
typedef struct lockstep_template_call {
    void *data;         // as registered
    lockstep_text name; // of the function, method or field
    const lockstep_template_value *arguments;
    size_t count;
    lockstep_template_store *store; // for making the result
    lockstep_text timezone;
    double now;
} lockstep_template_call;

// The result is copied and checked as data is, so it is never a safe string. The function must not
// use the engine that called it.
typedef lockstep_template_value lockstep_template_function(const lockstep_template_call *call);

// Results that fail the render: with E_RUNTIME_HOST_FUNCTION and a copy of `message`, and with
// E_RUNTIME_UNKNOWN_FUNCTION.
lockstep_template_value lockstep_template_failure(lockstep_template_store *store, const char *message);
lockstep_template_value lockstep_template_unknown_method(void);

// An opaque value of the host's. It is truthy, equals only itself and cannot be written.
struct lockstep_template_object {
    lockstep_template_function *field;  // for `a.name`; NULL if every field is null
    lockstep_template_function *method; // for `a.name(...)`; NULL if there are none
    void *data;
};

// `object` is borrowed.
lockstep_template_value lockstep_template_wrap(const lockstep_template_object *object);

// ---- Loaders ----

typedef enum lockstep_template_found {
    LOCKSTEP_TEMPLATE_FOUND,
    LOCKSTEP_TEMPLATE_UNCHANGED, // the engine's version is still the current one
    LOCKSTEP_TEMPLATE_ABSENT,
    LOCKSTEP_TEMPLATE_UNREADABLE,
} lockstep_template_found;

typedef struct lockstep_template_source {
    // On entry, the version that the engine has parsed, or 0. A loader that sets one may later answer
    // UNCHANGED, and the source is not parsed again.
    uint64_t version;
    lockstep_text text;  // if FOUND; it need only last until the loader's next call
    const char *problem; // if UNREADABLE; may be NULL
    lockstep_stop stop;  // if UNREADABLE because memory ran out
} lockstep_template_source;

typedef struct lockstep_template_loader {
    // `name` is relative to the root, with no empty, `.` or `..` segment. One render asks for a name once.
    lockstep_template_found (*load)(void *context, lockstep_text name, lockstep_template_source *source);
    void *context;
} lockstep_template_loader;

// The files below `root`. It follows no symbolic link, and refuses a file that it has already read
// under another name. One engine uses it at a time. `allocator` may be NULL. Returns NULL if memory
// runs out.
lockstep_template_folder *lockstep_template_folder_new(const char *root, const lockstep_allocator *allocator);
void lockstep_template_folder_free(lockstep_template_folder *folder);
lockstep_template_loader lockstep_template_folder_loader(lockstep_template_folder *folder);

// ---- Engines ----

// Passing one is the language's E_RUNTIME_LIMIT, or for `nesting` E_RUNTIME_DEPTH.
typedef struct lockstep_template_limits {
    size_t iterations;       // of all loops in one render; 1,000,000
    size_t nesting;          // of includes and blocks; 32
    size_t output_bytes;     // 16 MiB
    size_t expression_depth; // in evaluation; 64
    size_t value_bytes;      // of one string, or one list or map at 16 a member; 64 MiB, at most 2 GiB
} lockstep_template_limits;

typedef struct lockstep_template_options {
    lockstep_allocator allocator;
    lockstep_budget budget; // applies afresh to each call, but templates that are held count as memory
    lockstep_template_limits limits;
    lockstep_template_loader loader; // with none, every name is absent
    const char *delimiters;          // the opening and the closing one; NULL is "{}"
} lockstep_template_options;

bool lockstep_template_are_delimiters(lockstep_text pair);

// `options` is copied, and may be NULL. Returns NULL if the delimiters are invalid or memory runs out.
lockstep_template_engine *lockstep_template_engine_new(const lockstep_template_options *options);
void lockstep_template_engine_free(lockstep_template_engine *engine);

// Adds or replaces the function `name` or `Class::name`. Any other spelling, a reserved word or a
// built-in function's name fails with E_RUNTIME_HOST_FUNCTION.
bool lockstep_template_engine_register(lockstep_template_engine *engine, const char *name,
                                       lockstep_template_function *function, void *data);

// Why the latest call failed; and that as the command line's JSON object, which is empty if memory
// runs out. Neither changes the error.
const lockstep_template_error *lockstep_template_engine_error(const lockstep_template_engine *engine);
lockstep_text lockstep_template_engine_error_json(lockstep_template_engine *engine);

// ---- Parsing ----

// Parses a copy of `source`. Paths in it are relative to `name`. Free `*parsed` before the engine, and
// not while another thread uses that engine.
bool lockstep_template_parse(lockstep_template_engine *engine, lockstep_text name, lockstep_text source,
                             lockstep_template **parsed);
void lockstep_template_free(lockstep_template *parsed);

// The syntax tree with its spans and comments, as JSON.
bool lockstep_template_ast_json(lockstep_template_engine *engine, const lockstep_template *parsed,
                                lockstep_text *json);

typedef struct lockstep_template_token {
    size_t start, end;
    const char *type; // a constant, such as "delimiter" or "variable"
} lockstep_template_token;

// The tokens for highlighting, in source order: as an array that belongs to the engine, and as JSON.
bool lockstep_template_tokens(lockstep_template_engine *engine, const lockstep_template *parsed,
                              const lockstep_template_token **tokens, size_t *count);
bool lockstep_template_tokens_json(lockstep_template_engine *engine, const lockstep_template *parsed,
                                   lockstep_text *json);

// ---- Rendering ----

typedef struct lockstep_template_request {
    lockstep_template_value data;
    lockstep_template_value definitions; // id to "path", {"template", "data"} or {"html"}
    lockstep_template_value environment; // {"timezone", "now"}; by default "Z" and the clock

    // If set, the output goes here in pieces instead of being kept, so a render that fails may already
    // have written some. Returning false ends the render as cancelled.
    bool (*write)(void *context, lockstep_text piece);
    void *write_context;
} lockstep_template_request;

// Renders a parsed template; or the one that the loader, or a definition, has under `name`. `request`
// may be NULL, and so may `output`, which is empty after a failure or with `write`.
bool lockstep_template_render(lockstep_template_engine *engine, const lockstep_template *parsed,
                              const lockstep_template_request *request, lockstep_text *output);
bool lockstep_template_render_named(lockstep_template_engine *engine, lockstep_text name,
                                    const lockstep_template_request *request, lockstep_text *output);

// ---- Formatting ----

typedef struct lockstep_template_style {
    unsigned spaces;       // in one level of indentation; 2
    bool tabs;             // a tab instead
    bool keep_indentation; // only tags are formatted, and the HTML need not balance
    bool flat_blocks;      // ifs and loops add no level
} lockstep_template_style;

// `style` may be NULL. It fails rather than change what the template means.
bool lockstep_template_format(lockstep_template_engine *engine, lockstep_text source,
                              const lockstep_template_style *style, lockstep_text *formatted);

// ---- Expressions without a tag ----
//
// Each parses `source`, and gives JSON in the form of the language's expression vectors.

// An array of {"type", "value"}, ending with EOF.
bool lockstep_template_expression_tokens(lockstep_template_engine *engine, lockstep_text source,
                                         lockstep_text *json);
bool lockstep_template_expression_ast(lockstep_template_engine *engine, lockstep_text source,
                                      lockstep_text *json);
bool lockstep_template_expression_value(lockstep_template_engine *engine, lockstep_text source,
                                        lockstep_template_value data, lockstep_text *json);

#ifdef __cplusplus
}
#endif

#endif
