# Turns --help into a man page. A second "Usage:" begins a subcommand.

function escaped(text,    result, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (c == "\\" ? "\\e" : c == "-" ? "\\-" : c == "'" ? "\\(aq" : c == "`" ? "\\(ga" : c)
    }
    return "\\&" result
}

function emit(line) { body = body line "\n" }

# `wanted` is "text", "literal", "term", or "" between paragraphs.
function enter(wanted) {
    if (wanted == mode) return
    if (mode == "literal") emit(".fi")
    if (wanted == "text" || wanted == "literal") emit(".PP")
    if (wanted == "literal") emit(".nf")
    mode = wanted
}

function heading(macro, title) {
    enter("")
    emit(macro " \"" title "\"")
}

/^Usage: / || (in_usage && /^ +lockstep/) {
    if (/^Usage/ && usages++) heading(".SH", toupper($2 " " $3))
    else if (/^Usage/) heading(".SH", "SYNOPSIS")
    in_usage = 1
    sub(/^(Usage:)? +/, "")
    enter("literal")
    emit("\\fB" escaped($0) "\\fR")
    next
}
!usages { next }
in_usage {
    in_usage = 0
    if (usages == 1) heading(".SH", "DESCRIPTION")
}
/^$/ { enter(""); next }
/^[A-Z][a-z ]*:$/ {
    sub(/:$/, "")
    heading(usages == 1 ? ".SH" : ".SS", usages == 1 ? toupper($0) : $0)
    next
}

# A term, a wide gap and its description. Two columns of options stay as they are.
/^ / && match($0, /[^ ]  +[^ -]/) {
    term = substr($0, 1, RSTART)
    sub(/^ +/, "", term)
    enter("term")
    emit(".TP\n\\fB" escaped(term) "\\fR\n" escaped(substr($0, RSTART + RLENGTH - 1)))
    next
}
/^ / { enter("literal"); emit(escaped($0)); next }
{
    if (summary == "") summary = $0
    if (/^Exit status/) enter("")
    enter("text")
    emit(escaped($0))
}

END {
    sub(/\.( .*)?$/, "", summary)
    heading(".SH", "SEE ALSO")
    count = split(family, others, " ")
    for (i = 1; i <= count; i++)
        if (others[i] != command) emit("\\fB\\%" escaped(others[i]) "\\fR(1),")
    emit("and the manual in share/doc/lockstep.")
    printf ".TH %s 1 \"\" \"Lockstep %s\"\n.nh\n.ad l\n", toupper(command), version
    printf ".SH NAME\n%s \\- %s\n%s", command, substr(escaped(tolower(substr(summary, 1, 1)) substr(summary, 2)), 3), body
}
