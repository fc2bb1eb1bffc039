// usage: time-libyaml FILE
#include "timer.h"

#include <yaml.h>

// libyaml gives no scalar a type. This is enough for the benchmark's file.
static void print_scalar(const yaml_node_t *node) {
    const char *text = (const char *)node->data.scalar.value;
    bool is_number = strspn(text, "0123456789") == node->data.scalar.length;
    if (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        (is_number || strcmp(text, "true") == 0 || strcmp(text, "false") == 0)) {
        fputs(text, stdout);
    } else {
        timer_print_string(ls_text(text, node->data.scalar.length));
    }
}

static void print_node(yaml_document_t *document, int index) {
    const yaml_node_t *node = yaml_document_get_node(document, index);
    if (node->type == YAML_SCALAR_NODE) {
        print_scalar(node);
    } else if (node->type == YAML_SEQUENCE_NODE) {
        putchar('[');
        for (const int *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
             item++) {
            if (item > node->data.sequence.items.start) putchar(',');
            print_node(document, *item);
        }
        putchar(']');
    } else {
        putchar('{');
        for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
             pair < node->data.mapping.pairs.top; pair++) {
            if (pair > node->data.mapping.pairs.start) putchar(',');
            print_node(document, pair->key);
            putchar(':');
            print_node(document, pair->value);
        }
        putchar('}');
    }
}

// Each document is freed before the next is read, which is libyaml's fastest way.
static void load(void *context, bool prints) {
    const lockstep_text *text = context;
    yaml_parser_t parser;
    timer_require(yaml_parser_initialize(&parser), "starting libyaml");
    yaml_parser_set_input_string(&parser, (const unsigned char *)text->data, text->length);
    for (bool is_first = true, has_more = true; has_more; is_first = false) {
        yaml_document_t document;
        timer_require(yaml_parser_load(&parser, &document), "reading YAML");
        has_more = yaml_document_get_root_node(&document);
        if (prints) putchar(is_first ? '[' : has_more ? ',' : ']');
        if (prints && has_more) print_node(&document, 1);
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
}

int main(int argc, char **argv) {
    (void)argc;
    lockstep_text text = timer_input(argv, 1);
    timer_run(load, &text);
    return 0;
}
