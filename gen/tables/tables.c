// Prints one of the engines' Unicode tables from its data file.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct row {
    long first;
    long second;
    const char *rest;
    char line[64];
} row;

// Reads "HEX<TAB>HEX[<TAB>rest]". False at the end of the file.
static bool read_row(FILE *file, row *out) {
    if (fgets(out->line, sizeof out->line, file) == NULL) {
        return false;
    }
    out->line[strcspn(out->line, "\r\n")] = '\0';
    char *tab = NULL;
    char *end = NULL;
    out->first = strtol(out->line, &tab, 16);
    out->second = strtol(tab, &end, 16);
    if (*tab != '\t' || end == tab) {
        (void)fprintf(stderr, "lockstep-tables: expected two hex numbers, not '%s'\n", out->line);
        exit(EXIT_FAILURE);
    }
    out->rest = end + strspn(end, "\t");
    return true;
}

// Letters come in blocks, or alternate upper and lower: either is one run with one offset.
static void print_fold(FILE *file) {
    row next;
    bool more = read_row(file, &next);
    while (more) {
        long first = next.first;
        long last = first;
        long offset = next.second - first;
        long stride = 1;
        while ((more = read_row(file, &next)) && next.second - next.first == offset) {
            long gap = next.first - last;
            if (last == first ? gap > 2 : gap != stride) {
                break;
            }
            stride = gap;
            last = next.first;
        }
        printf("{0x%04lX, 0x%04lX, %ld, %ld},\n", (unsigned long)first, (unsigned long)last, stride, offset);
    }
}

static void print_categories(FILE *file) {
    row next;
    while (read_row(file, &next)) {
        const char *name = "OTHER_NUMBER";
        if (strcmp(next.rest, "L") == 0) {
            name = "LETTER";
        } else if (strcmp(next.rest, "Nd") == 0) {
            name = "DIGIT";
        }
        printf("{0x%04lX, 0x%04lX, FROMJSON_%s},\n", (unsigned long)next.first, (unsigned long)next.second,
               name);
    }
}

// Each letter of a row names a flag.
static void print_flags(FILE *file) {
    row next;
    while (read_row(file, &next)) {
        printf("{0x%04lX, 0x%04lX, ", (unsigned long)next.first, (unsigned long)next.second);
        for (const char *letter = next.rest; *letter; letter++)
            printf("%c%s", *letter, letter[1] ? " | " : "");
        puts("},");
    }
}

int main(int argc, char **argv) {
    const char *table = argc == 3 ? argv[1] : "";
    void (*print)(FILE *) = strcmp(table, "fold") == 0         ? print_fold
                            : strcmp(table, "categories") == 0 ? print_categories
                            : strcmp(table, "flags") == 0      ? print_flags
                                                               : NULL;
    if (print == NULL) {
        (void)fputs("usage: lockstep-tables fold|categories|flags FILE.tsv\n", stderr);
        return EXIT_FAILURE;
    }
    FILE *file = fopen(argv[2], "r");
    if (file == NULL) {
        perror(argv[2]);
        return EXIT_FAILURE;
    }
    puts("/* Generated from gen/tables by the CMake target `tables`. Do not edit. */");
    print(file);
    bool failed = ferror(file) != 0;
    return fclose(file) != 0 || fflush(stdout) != 0 || failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
