#include "model/request.h"

#include "base/hash.h"
#include "base/utf8.h"

static lockstep_text copy_if_set(lockstep_text text, ls_arena *arena) {
    return text.length ? ls_arena_text(arena, text) : (lockstep_text){0};
}

request request_copy(const request *self, ls_arena *arena) {
    request_file *files = self->file_count ? ls_arena_array(arena, self->file_count, sizeof *files) : NULL;
    for (size_t i = 0; i < self->file_count; i++)
        files[i] = (request_file){ls_arena_text(arena, ls_text_of(self->files[i].name)).data,
                                  ls_arena_text(arena, self->files[i].text)};
    return (request){.input = ls_arena_text(arena, self->input),
                     .op = copy_if_set(self->op, arena),
                     .context = copy_if_set(self->context, arena),
                     .options = copy_if_set(self->options, arena),
                     .files = files,
                     .file_count = self->file_count};
}

const request_file *request_find_file(const request *self, lockstep_text name) {
    for (size_t i = 0; i < self->file_count; i++)
        if (ls_text_is(name, self->files[i].name)) return &self->files[i];
    return NULL;
}

bool request_equal(const request *a, const request *b) {
    if (!ls_text_equal(a->input, b->input) || !ls_text_equal(a->op, b->op) ||
        !ls_text_equal(a->context, b->context) || !ls_text_equal(a->options, b->options) ||
        a->file_count != b->file_count)
        return false;
    for (size_t i = 0; i < a->file_count; i++) {
        const request_file *twin = strcmp(a->files[i].name, b->files[i].name) == 0
                                       ? &b->files[i]
                                       : request_find_file(b, ls_text_of(a->files[i].name));
        if (!twin || !ls_text_equal(a->files[i].text, twin->text)) return false;
    }
    return true;
}

size_t request_size(const request *self) {
    size_t size = self->input.length + self->context.length + self->options.length;
    for (size_t i = 0; i < self->file_count; i++)
        size += strlen(self->files[i].name) + self->files[i].text.length;
    return size;
}

// Digits, small letters, capitals, a space, marks, and then what is hard to read.
static int plainness(char byte) {
    int c = (unsigned char)byte;
    if (ls_is_digit(c)) return c;
    if (ls_is_letter(c)) return (c >= 'a' ? 0x100 : 0x200) + c;
    return (c >= ' ' && c < 0x7F ? 0x300 : 0x400) + c;
}

static int compare_plainness(lockstep_text a, lockstep_text b) {
    if (a.length != b.length) return a.length < b.length ? -1 : 1;
    size_t at = text_shared_start(a, b);
    return at < a.length ? plainness(a.data[at]) - plainness(b.data[at]) : 0;
}

int request_compare(const request *a, const request *b) {
    size_t ours = request_size(a);
    size_t theirs = request_size(b);
    if (ours != theirs) return ours < theirs ? -1 : 1;
    int order = compare_plainness(a->input, b->input);
    for (size_t i = 0; !order && i < a->file_count && i < b->file_count; i++)
        order = compare_plainness(a->files[i].text, b->files[i].text);
    return order;
}

uint64_t request_hash(const request *self) {
    uint64_t hash = ls_hash_text(ls_hash_text(0, self->op), self->input);
    hash = ls_hash_text(ls_hash_text(hash, self->context), self->options);
    for (size_t i = 0; i < self->file_count; i++)
        hash += ls_hash_text(ls_hash_text(0, ls_text_of(self->files[i].name)), self->files[i].text);
    return hash;
}

bool request_is_file_name(lockstep_text name) {
    for (size_t i = 0; i < name.length; i++)
        if ((unsigned char)name.data[i] < ' ') return false;
    return name.length > 0 && ls_utf8_is_valid(name);
}

static const char *read_files(const cJSON *plain, const cJSON *encoded, ls_arena *arena, request *out) {
    size_t count = (size_t)cJSON_GetArraySize(plain) + (size_t)cJSON_GetArraySize(encoded);
    request_file *files = ls_arena_array(arena, count, sizeof *files);
    out->files = files;
    for (int is_encoded = 0; is_encoded < 2; is_encoded++) {
        const cJSON *group = is_encoded ? encoded : plain;
        if (group && !cJSON_IsObject(group)) return "\"files\" is not an object";
        for (const cJSON *file = group ? group->child : NULL; file; file = file->next) {
            lockstep_text name = json_text(file->string, arena);
            if (!request_is_file_name(name)) return "a file's name is empty or holds a control character";
            if (!cJSON_IsString(file)) return "a file's content is not a string";
            request_file *added = &files[out->file_count++];
            *added = (request_file){name.data, json_text(file->valuestring, arena)};
            if (is_encoded && !json_decode_base64(file->valuestring, arena, &added->text))
                return "a file in \"files_base64\" is not base64";
        }
    }
    return NULL;
}

const char *request_read(const cJSON *object, ls_arena *arena, request *out) {
    *out = (request){0};
    if (!cJSON_IsObject(object)) return "a case is not a JSON object";
    const cJSON *files[2] = {NULL, NULL};
    for (const cJSON *member = object->child; member; member = member->next) {
        if (cJSON_IsNull(member)) continue;
        if (json_is_bytes_key(member, "input")) {
            if (!json_read_bytes(member, arena, &out->input))
                return "\"input\" is not a string, or not base64";
        } else if (json_is_bytes_key(member, "files")) {
            files[strcmp(member->string, "files") != 0] = member;
        } else if (strcmp(member->string, "op") == 0) {
            if (!json_read_bytes(member, arena, &out->op)) return "\"op\" is not a string";
        } else if (strcmp(member->string, "context") == 0) {
            if (!cJSON_IsObject(member)) return "\"context\" is not an object";
            out->context = json_compact(member, arena);
        } else if (strcmp(member->string, "options") == 0) {
            if (!cJSON_IsObject(member)) return "\"options\" is not an object";
            out->options = json_compact(member, arena);
        }
    }
    if (!out->input.data) return "\"input\" is missing";
    return files[0] || files[1] ? read_files(files[0], files[1], arena, out) : NULL;
}

static void write_files(const request *self, json_writer *writer, bool valid) {
    bool opened = false;
    for (size_t i = 0; i < self->file_count; i++) {
        const request_file *file = &self->files[i];
        if (ls_utf8_is_valid(file->text) != valid) continue;
        if (!opened) json_open(writer, valid ? "files" : "files_base64", '{');
        opened = true;
        (valid ? json_write_text : json_write_base64)(writer, file->name, file->text);
    }
    if (opened) json_close(writer, '}');
}

void request_write(const request *self, json_writer *writer) {
    if (self->op.length) json_write_text(writer, "op", self->op);
    json_write_bytes(writer, "input", self->input);
    if (self->context.length) json_write_raw(writer, "context", self->context);
    if (self->options.length) json_write_raw(writer, "options", self->options);
    write_files(self, writer, true);
    write_files(self, writer, false);
}
