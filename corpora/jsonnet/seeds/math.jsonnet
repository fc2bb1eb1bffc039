[std.sin(1), std.cos(1e22), std.atan2(1, -2), std.exp(0.5), std.log10(1000), std.pow(2, 0.3), std.round(-2.5), std.mantissa(12)]
