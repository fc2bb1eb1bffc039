// usage: time-simdjson FILE
// simdjson's DOM at its best: the text is already padded, and the parser keeps its memory between rounds.
#include <simdjson.h>

#include <iostream>

extern "C" {
void timer_require(bool holds, const char *what);
void timer_run(void (*round)(void *context, bool prints), void *context);
}

struct job {
    simdjson::padded_string text;
    simdjson::dom::parser parser;
};

static void load(void *context, bool prints) {
    job *self = static_cast<job *>(context);
    simdjson::dom::element root;
    timer_require(!self->parser.parse(self->text).get(root), "reading JSON");
    if (prints) std::cout << root << std::flush;
}

int main(int argc, char **argv) {
    job self;
    timer_require(argc == 2 && !simdjson::padded_string::load(argv[1]).get(self.text), "reading FILE");
    timer_run(load, &self);
    return 0;
}
