#include "store/recording.h"

#include "base/file.h"
#include "base/utf8.h"
#include "os/console.h"
#include "os/files.h"
#include "store/stored.h"

#include <errno.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

// cJSON's tree takes up to 40 times a line's size.
enum { CHUNK_BYTES = 128 << 10, MAX_LINE_BYTES = 16 << 20 };

// Parsing costs by the value, and 256 MiB can hold four times as many.
enum { MAX_VALUES = 32000000 };

// Adding 16 asks zlib for gzip's header and checksum.
enum { GZIP_WINDOW_BITS = MAX_WBITS + 16 };

static const char too_large[] = "the recording is larger than 256 MiB";

typedef struct reader {
    const char *path;
    corpus *into;
    recording_header header;
    bool has_header;
    bool is_of_another_language;
    lockstep_text context; // empty if it is the run's
    size_t line;
    ls_arena trees;
    uint64_t cases, promised_cases, values;
} reader;

const char *recording_name(const char *oracle, lockstep_text op, ls_arena *arena) {
    return arena_format(arena, "recorded/%s%s%.*s.jsonl.gz", oracle, op.length ? "." : "",
                        LS_PRINTF_TEXT(op));
}

static bool names_another_language(const reader *self, const cJSON *object) {
    const char *lang = json_member_string(object, "lang");
    return lang ? strcmp(lang, self->into->lang->name) != 0 : self->is_of_another_language;
}

static const char *read_header(reader *self, const cJSON *object) {
    ls_arena *arena = &self->into->arena;
    const char *fault = stored_check_format(object);
    if (fault) return fault;
    self->has_header = true;
    self->is_of_another_language = names_another_language(self, object);
    self->header =
        (recording_header){stored_string(object, "oracle", arena), stored_string(object, "version", arena),
                           stored_string(object, "runtime", arena),
                           .is_text_only = cJSON_IsTrue(json_member(object, "text_only"))};
    self->into->has_text_only_answers |= self->header.is_text_only && !self->is_of_another_language;
    self->promised_cases = stored_count(object, "cases");
    const cJSON *context = json_member(json_member(object, "setup"), "context");
    if (cJSON_IsObject(context) && self->into->lang->has_context)
        self->context = json_compact(context, arena);
    return self->header.oracle ? NULL : "the header names no \"oracle\"";
}

static const char *read_case(reader *self, const cJSON *object) {
    corpus *into = self->into;
    if (self->cases++ == 0 && ls_text_equal(self->context, into->context)) self->context.length = 0;
    if (names_another_language(self, object)) return NULL;
    if (into->cases.count == CORPUS_MAX_CASES) return "a corpus holds at most 2,000,000 cases";

    corpus_case added = {.oracle = self->header.oracle,
                         .file = self->path,
                         .line = self->line,
                         .is_text_only = self->header.is_text_only};
    // The lines that `lockstep export` writes have no header, and each names its own.
    const char *oracle = self->has_header ? NULL : stored_string(object, "oracle", &into->arena);
    if (oracle) added.oracle = oracle;
    const char *fault = request_read(object, &into->arena, &added.asked);
    const cJSON *member = json_member(object, "answer");
    if (!fault && (member || self->has_header)) {
        answer *given = LS_ARENA_NEW(&into->arena, answer);
        fault = answer_read(member, &into->arena, given);
        if (!fault && !added.oracle)
            fault = "the language has no reference, so a header must name the \"oracle\"";
        added.recorded = given;
    }
    if (!added.asked.context.length) added.asked.context = self->context;
    if (!fault) *LIST_ADD(&into->cases) = added;
    return fault;
}

static uint64_t count_values(const cJSON *value) {
    uint64_t count = 1;
    for (const cJSON *item = value->child; item; item = item->next) count += count_values(item);
    return count;
}

static const char *read_line(reader *self, lockstep_text line) {
    if (++self->line == 1) line = ls_utf8_skip_bom(line);
    while (line.length > 0 && ls_is_one_of(line.data[line.length - 1], " \t\r")) line.length--;
    if (line.length == 0) return NULL;
    ls_arena_reset(&self->trees);
    const cJSON *object = json_parse_in(&self->trees, line);
    if (!object) return "not valid JSON in UTF-8";
    const char *lang = json_member_string(object, "lang");
    bool is_misspelt = lang && strcmp(lang, self->into->lang->name) != 0 && !language_read(object);
    bool is_header = self->cases == 0 && !self->has_header && json_member(object, "format");
    const char *fault = is_misspelt ? "\"lang\" is not a language"
                        : is_header ? read_header(self, object)
                                    : read_case(self, object);
    if (!fault && (self->values += count_values(object)) > MAX_VALUES)
        fault = "the recording holds over 32,000,000 values";
    return fault;
}

// Reads the whole lines of `pending`, and leaves the rest. Its first `scanned` bytes hold no line break.
static const char *read_lines(reader *self, ls_buffer *pending, size_t scanned) {
    size_t start = 0;
    for (const char *end; (end = memchr(pending->data + scanned, '\n', pending->length - scanned));) {
        scanned = (size_t)(end - pending->data) + 1;
        const char *fault = read_line(self, ls_text(pending->data + start, scanned - 1 - start));
        if (fault) return fault;
        start = scanned;
    }
    memmove(pending->data, pending->data + start, pending->length -= start);
    if (pending->length <= MAX_LINE_BYTES) return NULL;
    self->line++;
    return "the line is longer than 16 MiB";
}

// Appends up to CHUNK_BYTES of what gzip's members hold. Returns Z_OK while there is more, and Z_STREAM_END
// only after a whole last member. gzread would not do: it takes some cut files for whole ones.
static int inflate_chunk(z_stream *stream, ls_buffer *pending) {
    stream->next_out = (Bytef *)ls_buffer_reserve(pending, CHUNK_BYTES);
    stream->avail_out = CHUNK_BYTES;
    int status = inflate(stream, Z_NO_FLUSH);
    pending->length += CHUNK_BYTES - stream->avail_out;
    return status == Z_STREAM_END && stream->avail_in > 0 ? inflateReset(stream) : status;
}

// The same for a file that is not compressed.
static int copy_chunk(z_stream *stream, ls_buffer *pending) {
    uInt count = stream->avail_in < CHUNK_BYTES ? stream->avail_in : CHUNK_BYTES;
    memcpy(ls_buffer_reserve(pending, CHUNK_BYTES), stream->next_in, count);
    pending->length += count;
    stream->next_in += count;
    stream->avail_in -= count;
    return stream->avail_in > 0 ? Z_OK : Z_STREAM_END;
}

static const char *read_stream(reader *self, z_stream *stream, bool is_gzip, ls_buffer *pending) {
    size_t total = 0;
    int status = Z_OK;
    while (status == Z_OK) {
        size_t scanned = pending->length;
        status = is_gzip ? inflate_chunk(stream, pending) : copy_chunk(stream, pending);
        if ((total += pending->length - scanned) > RECORDING_MAX_BYTES) return too_large;
        // Damaged data would be blamed on the line that it became.
        const char *fault = status == Z_DATA_ERROR ? NULL : read_lines(self, pending, scanned);
        if (fault) return fault;
    }
    if (status == Z_STREAM_END) return pending->length ? read_line(self, ls_buffer_text(pending)) : NULL;
    self->line++;
    if (status == Z_MEM_ERROR) return "out of memory";
    return status == Z_BUF_ERROR ? "the recording is truncated" : "the recording's gzip data is corrupt";
}

static const char *read_contents(reader *self, lockstep_text contents) {
    z_stream stream = {.next_in = (const Bytef *)contents.data, .avail_in = (uInt)contents.length};
    if (inflateInit2(&stream, GZIP_WINDOW_BITS) != Z_OK) return "out of memory";
    ls_buffer pending = harness_buffer();
    bool is_gzip = ls_text_starts_with(contents, LS_TEXT("\x1f\x8b"));
    const char *fault = read_stream(self, &stream, is_gzip, &pending);
    ls_buffer_free(&pending);
    inflateEnd(&stream);
    return fault;
}

bool recording_read(const char *path, corpus *into, recording_header *header) {
    reader self = {
        .path = path, .into = into, .trees = harness_arena(), .header.oracle = into->lang->reference};
    if (!corpus_shipped_context(into->lang, &into->arena, &self.context)) return false;
    ls_buffer contents = harness_buffer();
    bool is_read = ls_file_read(path, RECORDING_MAX_BYTES, &contents);
    if (!is_read && errno != EFBIG) {
        file_problem("read", path);
        ls_buffer_free(&contents);
        return false;
    }
    const char *fault = is_read ? read_contents(&self, ls_buffer_text(&contents)) : too_large;
    ls_buffer_free(&contents);
    ls_arena_free(&self.trees);

    if (!fault && self.cases == 0) fault = "the recording holds no case";
    if (!fault && self.promised_cases && self.cases != self.promised_cases)
        fault = arena_format(&into->arena, "the header counts %s cases, but there are %s%s",
                             grouped(self.promised_cases).text, grouped(self.cases).text,
                             self.cases < self.promised_cases ? ": the recording is truncated" : "");
    self.header.case_count = self.cases;
    if (header) *header = self.header;
    return !fault || problem("%s:%zu: %s", path, self.line ? self.line : 1, fault);
}

static void append_header(ls_buffer *out, const recording_header *header, const corpus *cases) {
    json_writer writer = {.out = out};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "format", STORED_FORMAT);
    language_write(cases->lang, &writer);
    json_write_string(&writer, "oracle", header->oracle);
    json_write_string(&writer, "version", header->version);
    json_write_string(&writer, "runtime", header->runtime);
    if (header->is_text_only) json_write_bool(&writer, "text_only", true);
    json_write_number(&writer, "cases", (double)cases->cases.count);
    json_open(&writer, "setup", '{');
    if (cases->context.length) json_write_raw(&writer, "context", cases->context);
    json_close(&writer, '}');
    json_close(&writer, '}');
    ls_buffer_append_byte(out, '\n');
}

static int compare_lines(const void *a, const void *b) {
    return ls_text_compare(*(const lockstep_text *)a, *(const lockstep_text *)b);
}

static bool append_cases(ls_buffer *out, const corpus *cases) {
    ls_arena arena = harness_arena();
    lockstep_text *lines = ls_arena_array(&arena, cases->cases.count, sizeof *lines);
    bool fits = true;
    for (size_t i = 0; i < cases->cases.count; i++) {
        ls_buffer line = harness_buffer();
        json_writer writer = {.out = &line};
        json_open(&writer, NULL, '{');
        json_write_string(&writer, "lang", cases->lang->name);
        request_write(&cases->cases.items[i].asked, &writer);
        answer_write(cases->cases.items[i].recorded, &writer, "answer");
        json_close(&writer, '}');
        ls_buffer_append_byte(&line, '\n');
        fits &= line.length <= MAX_LINE_BYTES;
        lines[i] = arena_take(&arena, &line);
    }
    qsort(lines, cases->cases.count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < cases->cases.count; i++) ls_buffer_append_text(out, lines[i]);
    ls_arena_free(&arena);
    return fits && out->length <= RECORDING_MAX_BYTES;
}

// zlib's own gzip header holds no time and no name.
static bool append_gzip(ls_buffer *out, lockstep_text plain) {
    z_stream stream = {.next_in = (const Bytef *)plain.data, .avail_in = (uInt)plain.length};
    if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    stream.avail_out = (uInt)deflateBound(&stream, plain.length);
    stream.next_out = (Bytef *)ls_buffer_reserve(out, stream.avail_out);
    bool finished = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    out->length += stream.total_out;
    deflateEnd(&stream);
    return finished;
}

bool recording_write(const char *path, const recording_header *header, const corpus *cases) {
    ls_buffer plain = harness_buffer();
    ls_buffer packed = harness_buffer();
    append_header(&plain, header, cases);
    bool written = false;
    if (!append_cases(&plain, cases)) {
        problem("cannot write %s: a recording holds at most 256 MiB, and a case 16 MiB", path);
    } else if (path_ends_with(path, ".jsonl")) {
        written = write_file(path, ls_buffer_text(&plain));
    } else if (append_gzip(&packed, ls_buffer_text(&plain))) {
        written = write_file(path, ls_buffer_text(&packed));
    } else {
        problem("cannot write %s: out of memory", path);
    }
    ls_buffer_free(&plain);
    ls_buffer_free(&packed);
    return written;
}
