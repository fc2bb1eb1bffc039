{= upper("az@[`{éßı")} {= lower("AZ@[`{Éİ")}
[{= trim(" \t\r\na b\n ")}] {= trim("\u00a0\u000ca") | url} {= trim("b-a-c", "a-c")} [{= trim(" a ", "")}] {= trim("èéè", "è")}
{= replace("aaaaa", "aa", "b")} {= replace("ab", "", "x")} {= replace("a.b", ".", "$1")} {= replace("aa", "a", "aa")}
{= split(",a,,b,", ",") | json | raw} {= split("", ",") | json | raw} {= split("aaa", "aa") | json | raw}
{= truncate("😀é€x", 3)} {= truncate("abc", 3)} {= truncate("abc", "1.9", "~")} {= truncate("abc", 0)} {= truncate("abc", -1, "!")}
{= contains("hello", "ll")} {= contains("a", "")} {= contains("a", "A")} {= contains([1], "1")} {= contains([], null)}
{= starts_with("abc", "ab")} {= starts_with("a", "ab")} {= starts_with("", "")} {= ends_with("abc", "bc")} {= ends_with("abc", "b")}
{= length("😀e\u0301")} {= first("😀x")} {= last("x😀")} {= type(first(""))} {= reverse("a😀é")}
{:upper = "v"}{= upper(upper)}
