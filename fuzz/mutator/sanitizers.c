// ASan's settings for the fuzz targets. ASAN_OPTIONS overrides them.
const char *__asan_default_options(void); // NOLINT(bugprone-reserved-identifier): ASan looks for this name

// Recording a whole stack for each allocation is slow, and only a report needs it, so `make fuzz` asks for
// that when it runs a crash again. Finding leaks needs two frames. Freed memory stays out of use for far
// longer than one input takes, but not so long that it all leaves the processor's caches.
const char *__asan_default_options(void) { // NOLINT(bugprone-reserved-identifier)
    return "malloc_context_size=2:quarantine_size_mb=16";
}
