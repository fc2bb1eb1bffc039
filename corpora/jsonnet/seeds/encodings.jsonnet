[std.base64('é'), std.base64Decode('YWI='), std.decodeUTF8([195, 169, 255]), std.md5('a'), std.parseHex('fF'), std.parseInt('-12')]
