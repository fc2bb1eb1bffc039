local data = { a: [1, { 'b c': 'x\n' }, []], t: { u: [{ v: 0.5 }] }, '0x1': true };
[std.manifestYamlDoc(data, quote_keys=false), std.manifestToml(data), std.manifestJsonEx(data, ' '), std.manifestPython(data)]
