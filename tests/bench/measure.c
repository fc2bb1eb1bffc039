// usage: bench-measure REPORT COMMAND...
// Runs the command, and writes its seconds and peak kilobytes to the file REPORT. A child's peak starts
// at its parent's size, so the parent has to be this small.
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    struct timespec start;
    struct timespec end;
    struct rusage usage;
    pid_t child = 0;
    int status = 0;
    clock_gettime(CLOCK_MONOTONIC, &start);
    int error = posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environ);
    if (error) fprintf(stderr, "%s: %s\n", argv[2], strerror(error));
    if (error || wait4(child, &status, 0, &usage) < 0) return 127;
    clock_gettime(CLOCK_MONOTONIC, &end);

    FILE *report = fopen(argv[1], "w");
    if (!report) return 2;
    double seconds = (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
    fprintf(report, "%.9f %ld\n", seconds, usage.ru_maxrss);
    if (fclose(report) != 0) return 2;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
