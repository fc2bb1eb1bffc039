"""Reads an address from stdin with the C library's inet_aton."""

import socket
import sys

try:
    print(list(socket.inet_aton(sys.stdin.buffer.read().decode())))
except (OSError, ValueError):
    sys.exit("not an address")
