#ifndef LOCKSTEP_CLI_JSONNET_MEMORY_H
#define LOCKSTEP_CLI_JSONNET_MEMORY_H

#include <lockstep/base.h>

// malloc, set up for one short run. Taking memory from the kernel a small page at a time would be nearly half
// of the cost of a large program, so after its first megabyte this asks for huge pages, and gives none back.
lockstep_allocator eager_allocator(void);

#endif
