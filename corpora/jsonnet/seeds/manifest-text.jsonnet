[std.manifestIni({ main: { a: [1, 2] }, sections: { s: { b: 'c' } } }), std.manifestXmlJsonml(['a', { b: 1 }, ['c'], 'd']), std.manifestYamlStream([1])]
