// One call for a digest from nettle, whose own calls differ between its versions 3 and 4.
// Whoever includes this links nettle; the rest of base does not need it.
#ifndef LOCKSTEP_BASE_NETTLE_DIGEST_H
#define LOCKSTEP_BASE_NETTLE_DIGEST_H

#include "base/text.h"

#include <assert.h>
#include <nettle/md5.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>
#include <nettle/version.h>

// Writes the `hash->digest_size` bytes of the digest of `text` to `sum`. `hash` is &nettle_md5, &nettle_sha1,
// &nettle_sha256, &nettle_sha512 or &nettle_sha3_512.
static inline void ls_nettle_digest(const struct nettle_hash *hash, lockstep_text text, uint8_t *sum) {
    union {
        struct md5_ctx md5;
        struct sha1_ctx sha1;
        struct sha256_ctx sha256;
        struct sha512_ctx sha512;
        struct sha3_512_ctx sha3;
    } state;
    assert(hash->context_size <= sizeof state);
    hash->init(&state);
    if (text.length > 0) hash->update(&state, text.length, (const uint8_t *)text.data);
#if NETTLE_VERSION_MAJOR >= 4
    hash->digest(&state, sum);
#else
    hash->digest(&state, hash->digest_size, sum);
#endif
}

#endif
