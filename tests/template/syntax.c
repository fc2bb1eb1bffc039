// Scanning, tags, the grammar of expressions, the tree and tokens.
#include "rig.h"

typedef bool lister(lockstep_template_engine *, const lockstep_template *, lockstep_text *);

// JSON with ' for ", which is easier to read here.
static const char *readable(lockstep_text json) {
    char *copy = (char *)test_format("%s", json.data);
    for (char *at = copy; (at = strchr(at, '"'));) *at = '\'';
    return copy;
}

static const char *list(lister *with, const char *source) {
    lockstep_template_engine *engine = lockstep_template_engine_new(NULL);
    lockstep_template *parsed = NULL;
    lockstep_text json = {0};
    assert_true(lockstep_template_parse(engine, LS_TEXT("t"), ls_text_of(source), &parsed) &&
                with(engine, parsed, &json));
    const char *result = readable(json);
    lockstep_template_free(parsed);
    lockstep_template_engine_free(engine);
    return result;
}

static const char *bare(bool (*with)(lockstep_template_engine *, lockstep_text, lockstep_text *),
                        const char *source) {
    lockstep_template_engine *engine = lockstep_template_engine_new(NULL);
    lockstep_text json;
    const char *result = with(engine, ls_text_of(source), &json) ? readable(json) : describe_error(engine);
    lockstep_template_engine_free(engine);
    return result;
}

#define BODY(source, body)                                                                                   \
    assert_string_equal(list(lockstep_template_ast_json, source),                                            \
                        "{'type':'Template','name':'t','body':[" body "],'comments':[]}")
#define TREE(source, tree) assert_string_equal(bare(lockstep_template_expression_ast, source), tree)
#define TOKENS(source, tokens) assert_string_equal(list(lockstep_template_tokens_json, source), tokens)

TEST(what_begins_a_tag) {
    CHECK("{} { x = 1 } {k:1} ${v} {/* c */} { @media ( {\n= 1} {",
          "{} { x = 1 } {k:1} ${v} {/* c */} { @media ( {\n= 1} {");
    CHECK("{= 1} \\{/} \\x \\{x \\", "\\{= 1} \\\\{/} \\x \\{x \\");
    CHECK("{1} \"2\" \"{{ x }}\"", "{{= 1}} \"{= 2}\" \"{{ x }}\"");
    CHECK("1 2 3 4", "\"{{= 1}}\" ' {{= 2}} ' /*{{= 3}}\t*/ <!-- {{ = 4 }}-->");
    CHECK("\xEF\xBB\xBF.", "\xEF\xBB\xBF\xEF\xBB\xBF.");
    CHECK("ab", "a{**}{* { * } **}b");
    CHECK("1", "/***= 1***/", .options.delimiters = "**");
}

TEST(standalone_lines) {
    CHECK("a\r\nb\n", "a\r\n \t{:x = 1} {* c *}\r \r\nb\n  {? x}{/}");
    CHECK("a\nb", "a\n {:x = [\n1]} {* \n *} \nb");
    CHECK(" 1\n x\n", " {= 1}\n {:x = 1}x\n");
    CHECK(" {/}\n", " \\{/}{* *}\n");
}

TEST(delimiters) {
    CHECK("2 {= 1}", "{%delimiter[] }[= [1, 2][1]] {= 1}");
    CHECK("\n12", "\n\"{{% delimiter <>}}\"\n<= 1><+ ./i>", .files = {"i", "{= 2}"});
    CHECK("|", "[= a ?\?]|'[[= a ?\?]]'", .options.delimiters = "[]");
    CHECK("1", ".= 1.", .options.delimiters = "..");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:12", "'[[= a ?\?] ]'", .options.delimiters = "[]");
    CHECK("PARSE_INVALID_DIRECTIVE t:1:2", "a{% delimiter []}");
    CHECK("PARSE_INVALID_DIRECTIVE t:1:5", "{**}{% delimiter []}");
    CHECK("PARSE_INVALID_DIRECTIVE t:1:1", "{% delimiters []}");
    CHECK("PARSE_INVALID_DIRECTIVE t:1:1", "{% other []}");
    CHECK("PARSE_INVALID_DIRECTIVE t:1:1", "{% delimiter <}}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:17", "{% delimiter [] x}");
    CHECK("PARSE_UNTERMINATED_TAG t:1:1", "{% delimiter []");
    assert_null(lockstep_template_engine_new(&(lockstep_template_options){.delimiters = "a]"}));
}

TEST(errors_of_tags) {
    CHECK("LEX_INVALID_UTF8 t:2:3", "{/}\n\xC3\xA9\xED\xA0\x80");
    CHECK("LEX_INVALID_UTF8 t:1:1", "\xEF\xBB\xBF\xFF");
    CHECK("PARSE_UNTERMINATED_COMMENT t:1:3", "'{{* *}'");
    CHECK("PARSE_UNTERMINATED_COMMENT t:1:1", "{*}");
    CHECK("PARSE_INVALID_WRAPPER t:1:2", "a\"{{= 1}}'");
    CHECK("PARSE_UNEXPECTED_CLOSE t:1:1", "/*{{/}}*/");
    CHECK("PARSE_UNCLOSED_BLOCK t:1:6", "{? 1}{@ a = b}{:}");
    CHECK("PARSE_ELSE_OUTSIDE_BLOCK t:1:1", "{:a.b = 1}");
    CHECK("PARSE_ELSE_OUTSIDE_BLOCK t:1:1", "{:? $}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:8", "{? 1}{:a == 1}{/}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:8", "{? 1}{:\n}{/}");
    CHECK("PARSE_DUPLICATE_ELSE t:1:9", "{? 1}{:}{:}{/}");
    CHECK("PARSE_ELSEIF_AFTER_ELSE t:1:9", "{? 1}{:}{:? 1}{/}");
    CHECK("PARSE_ELSEIF_NOT_IN_IF t:1:10", "{?# a}{:}{:? 1}{/}");
    CHECK("PARSE_RESERVED_NAME t:1:4", "{@ in = $}");
    CHECK("PARSE_RESERVED_NAME t:1:3", "{:null++}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:5", "{?# true}{/}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:7", "{:a++ 1}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:7", "{:a +=}");
}

TEST(errors_of_paths_and_blocks) {
    CHECK("PARSE_INVALID_PATH t:1:4", "{+ }");
    CHECK("PARSE_INVALID_PATH t:1:4", "{+ name}");
    CHECK("PARSE_INVALID_PATH t:1:3", "{+''}");
    CHECK("PARSE_INVALID_ESCAPE t:1:5", "{+ '\\q'}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:8", "{+ a.b c}");
    CHECK("PARSE_UNTERMINATED_TAG t:1:1", "{+ a.b");
    CHECK("PARSE_INVALID_BLOCK_TAG t:1:3", "{#}");
    CHECK("PARSE_INVALID_BLOCK_TAG t:1:4", "{# a-b}");
    CHECK("PARSE_INVALID_BLOCK_TAG t:1:5", "{# a:b}");
    CHECK("PARSE_INVALID_BLOCK_TAG t:1:6", "{# a \"\"}");
    CHECK("PARSE_INVALID_BLOCK_TAG t:1:8", "{# a.b c.d}");
    CHECK("PARSE_INVALID_BLOCK_TAG t:1:7", "{# a b: 1}");
    CHECK("PARSE_INVALID_BLOCK_TAG t:1:10", "{# a b:f (1)}");
    CHECK("PARSE_INVALID_BLOCK_TAG t:1:9", "{# a b:1+2}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:8", "{# a b:-1}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:10", "{# a b:(1");
    CHECK("PARSE_INVALID_NUMBER t:1:10", "{# a b:c 1x}");
    CHECK("PARSE_UNTERMINATED_TAG t:1:1", "{# a b:c");
}

TEST(errors_of_expressions) {
    static const char *const numbers[] = {"1.", "1e", "1e+", "0x1F", "1_000", "1.2.3", ".5", "1e999"};
    for (size_t i = 0; i < LS_COUNT(numbers); i++)
        CHECK("PARSE_INVALID_NUMBER t:1:4", test_format("{= %s}", numbers[i]));
    static const char *const at_sixth[] = {"a = 1", "a & 1", "a .b", "a \xC3\xA9", "a b", "a+",    "f(,)",
                                           "[1}",   "(1}",   "a|1",  "a?}",        "a[]", "1 (2)", "!-"};
    for (size_t i = 0; i < LS_COUNT(at_sixth); i++)
        CHECK("PARSE_UNEXPECTED_TOKEN t:1:6", test_format("{= %s}", at_sixth[i]));
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:11", "{= a == b != c}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:10", "{= a < b in c}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:12", "{= r.index_(1)}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:10", "{= a ? b | f : c}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:8", "{= K::m}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:7", "{= K::1}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:6", "{= [(1), 2, 3 => 4] $}");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:7", "'{{= 1}'");
    CHECK("PARSE_UNTERMINATED_TAG t:1:3", "'{{= '}' +");
    CHECK("PARSE_UNEXPECTED_TOKEN t:1:6", "{= a $");
    CHECK("PARSE_UNTERMINATED_STRING t:1:4", "{= 'a}\n");
    CHECK("PARSE_INVALID_ESCAPE t:1:5", "{= '\\u12'}");
    CHECK("PARSE_INVALID_ESCAPE t:1:5", "{= '\\u12g4'}");
    CHECK("PARSE_INVALID_ESCAPE t:1:5", "{= '\\");
}

TEST(literals_and_precedence) {
    CHECK("\\'\"\n\r\t\xC3\xA9 \xF0\x9F\x98\x80 \xEF\xBF\xBD\xEF\xBF\xBD}",
          "{= raw('\\\\\\'\\\"\\n\\r\\t\\u00E9 \\ud83d\\ude00 \\ude00\\ud83d}')}");
    CHECK("7 150 0.015", "{= 007} {= 1.5e2} {= 1.5E-2}");
    CHECK("1 -5 true 3 b", "{= 1 + 2 * 3 % 4 - 2} {= -2 - 3} {= 1 < 2 == 2 > 1 && !0 || x} {= a ?? b ?? 3} "
                           "{= 0 ? 'a' : 1 ? 0 ? 'x' : 'b' : 'c'}");
    CHECK("2 3 1", "{= 0 ?: 0 ?: 2} {= -1 - 2 | abs} {= ['in' => 1].in}");
}

TEST(trees_of_expressions) {
    TREE("(a)*-1",
         "{'type':'Binary','span':[0,6],'op':'*','left':{'type':'Var','span':[1,2],'name':'a'},'right':"
         "{'type':'Unary','span':[4,6],'op':'-','operand':{'type':'Literal','span':[5,6],'kind':'number','"
         "value':1}}}");
    TREE("a ?? ",
         "{'type':'Binary','span':[0,4],'op':'\?\?','left':{'type':'Var','span':[0,1],'name':'a'},'right':"
         "{'type':'Literal','span':[4,4],'kind':'null','value':null}}");
    TREE("r.key_.0?:true|f",
         "{'type':'Call','span':[0,16],'name':'f','args':[{'type':'Ternary','span':[0,14],'then':null,'test':"
         "{'type':'Member','span':[0,8],'key':'0','object':{'type':'LoopMeta','span':[0,6],'loop':'r','field'"
         ":'key_'}},"
         "'else':{'type':'Literal','span':[10,14],'kind':'bool','value':true}}]}");
    TREE("K :: m().n(a,b)",
         "{'type':'MemberCall','span':[0,15],'method':'n','object':{'type':'ClassCall','span':[0,8],"
         "'className':'K','method':'m','args':[]},'args':[{'type':'Var','span':[11,12],'name':'a'},{'type':'"
         "Var','span':[13,14],'name':'b'}]}");
    TREE("[...a,'\\n'=>b[[]]]", "{'type':'Map','span':[0,18],'entries':[{'type':'Spread','span':[1,5],'expr':"
                                "{'type':'Var','span':[4,5],'name':'a'}},"
                                "{'key':{'type':'Literal','span':[6,10],'kind':'string','value':'\\n'},'"
                                "value':{'type':'Index','span':[12,17],"
                                "'object':{'type':'Var','span':[12,13],'name':'b'},'index':{'type':'List','"
                                "span':[14,16],'items':[]}}}]}");
    TREE("a?b:c", "{'type':'Ternary','span':[0,5],'test':{'type':'Var','span':[0,1],'name':'a'},'then':{'"
                  "type':'Var','span':[2,3],'name':'b'},"
                  "'else':{'type':'Var','span':[4,5],'name':'c'}}");
    TREE("a +", "PARSE_UNEXPECTED_TOKEN :1:4");
}

TEST(trees_of_statements) {
    BODY("{?a}{:?b}{:}x{/}", "{'type':'If','span':[0,16],'branches':[{'span':[0,4],'test':{'type':'Var','"
                             "span':[2,3],'name':'a'},'body':[]},"
                             "{'span':[4,9],'test':{'type':'Var','span':[7,8],'name':'b'},'body':[]}],'else':"
                             "[{'type':'Text','span':[12,13],'value':'x'}]}");
    BODY("{@v=a}{?#b}{/}{:}{/}",
         "{'type':'For','span':[0,20],'name':'v','iter':{'type':'Var','span':[4,5],'name':'a'},'body':["
         "{'type':'IfBlock','span':[6,14],'id':'b','body':[],'else':null}],'empty':[]}");
    BODY("'{{:x %= y}} '",
         "{'type':'Set','span':[0,14],'name':'x','expr':{'type':'Binary','span':[4,12],'op':'%','left':"
         "{'type':'Var','span':[4,5],'name':'x'},'right':{'type':'Var','span':[9,10],'name':'y'}}}");
    BODY("{:x-- }",
         "{'type':'Set','span':[0,7],'name':'x','expr':{'type':'Binary','span':[2,5],'op':'-','left':"
         "{'type':'Var','span':[2,3],'name':'x'},'right':{'type':'Literal','span':[3,5],'kind':'number','"
         "value':1}}}");
    BODY("{+ 'a'}{# b.c n}",
         "{'type':'Include','span':[0,7],'path':'a'},{'type':'Block','span':[7,16],'id':null,'path':'b.c',"
         "'scope':[{'name':'n','expr':{'type':'Var','span':[14,15],'name':'n'}}]}");
    assert_string_equal(
        list(lockstep_template_ast_json, "\\{/}\n {* c *}\n<\n {**}"),
        "{'type':'Template','name':'t','body':[{'type':'Text','span':[0,16],'value':'{/"
        "}\\n<\\n'}],'comments':["
        "{'type':'Comment','span':[6,13],'value':' c '},{'type':'Comment','span':[17,21],'value':''}]}");
}

TEST(tokens) {
    TOKENS("{= u.n | f}", "[[0,1,'delimiter'],[1,2,'keyword'],[3,4,'variable'],[4,6,'property'],[7,8,'"
                          "operator'],[9,10,'function'],[10,11,'delimiter']]");
    TOKENS("' {{:n+=1 in a.0.m()}} '{**}",
           "[[0,4,'delimiter'],[4,5,'keyword'],[5,6,'variable'],[6,8,'operator'],[8,9,'number'],[10,12,'"
           "keyword'],"
           "[13,14,'variable'],[14,16,'property'],[16,18,'function'],[18,19,'operator'],[19,20,'operator'],["
           "20,24,'delimiter'],[24,28,'comment']]");
    TOKENS(
        "{# a 'p' n:f(1, 2)}",
        "[[0,1,'delimiter'],[1,2,'keyword'],[3,4,'path'],[5,8,'string'],[9,18,'path'],[18,19,'delimiter']]");
    TOKENS(
        "{%delimiter []}[=a?\?]",
        "[[0,1,'delimiter'],[1,2,'keyword'],[2,11,'keyword'],[12,14,'string'],[14,15,'delimiter'],"
        "[15,16,'delimiter'],[16,17,'keyword'],[17,18,'variable'],[18,20,'operator'],[20,21,'delimiter']]");
    assert_string_equal(
        bare(lockstep_template_expression_tokens, "a.0 !== 1"),
        "[{'type':'IDENT','value':'a'},{'type':'DOT_INDEX','value':'.0'},{'type':'SNE','value':'!=='},"
        "{'type':'NUMBER','value':'1'},{'type':'EOF','value':''}]");
    assert_string_equal(bare(lockstep_template_expression_tokens, "a }"), "PARSE_UNEXPECTED_TOKEN :1:3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_begins_a_tag),
        cmocka_unit_test(standalone_lines),
        cmocka_unit_test(delimiters),
        cmocka_unit_test(errors_of_tags),
        cmocka_unit_test(errors_of_paths_and_blocks),
        cmocka_unit_test(errors_of_expressions),
        cmocka_unit_test(literals_and_precedence),
        cmocka_unit_test(trees_of_expressions),
        cmocka_unit_test(trees_of_statements),
        cmocka_unit_test(tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
