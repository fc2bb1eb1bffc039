{= number(0)} {= number(999)} {= number(1000)} {= number(-1234567.891, 2)} {= number("12", 3)} {= number(null, 1)}
{= number(1.005, 2)} {= number(8.345, 2)} {= number(0.5)} {= number(-2.5)} {= number(0.449, 1)} {= number(999.995, 2)}
{= number(-0.004, 2)} {= number(-0.005, 2)} {= number(-0.4)} {= number(1.55, 1.9)} {= number(1.5, -0.5)}
{= number(1e21)} {= number(1.5e-7, 7)} {= number(0.1, 20)}
{= number(1234.5, 1, ",", ".")} {= number(1234.5, 1, "", "")} {= number(1234.5, 0, "x", "<>")}
{= round(2.5)} {= round(-2.5)} {= round(1.005, 2)} {= round("1.20", 5)} {= round(-0.2)} {= type(round(1))}
{= floor(-1.5)} {= floor("1.9")} {= ceil(-0.5)} {= ceil(1.1)} {= abs("-3")} {= abs(null)} {= num(true)} {= num(" 2e1 ") + 1}
{= min(3)} {= min(3, -1, 2)} {= max(3, 10, 2)} {= max(-1, -2)}
