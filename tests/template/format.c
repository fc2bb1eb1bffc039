// The formatter.
#include "rig.h"

static const char *format_once(lockstep_template_engine *engine, const char *source,
                               const lockstep_template_style *style) {
    lockstep_text text;
    return lockstep_template_format(engine, ls_text_of(source), style, &text) ? test_format("%s", text.data)
                                                                              : NULL;
}

static const char *formatted(const char *source, const lockstep_template_style *style) {
    lockstep_template_engine *engine = lockstep_template_engine_new(NULL);
    const char *result = format_once(engine, source, style);
    if (result) {
        assert_string_equal(format_once(engine, result, style), result);
    } else {
        result = describe_error(engine);
    }
    lockstep_template_engine_free(engine);
    return result;
}

#define FORMATS(source, expected) assert_string_equal(formatted(source, NULL), expected)
#define STYLED(source, expected, ...)                                                                        \
    assert_string_equal(formatted(source, &(lockstep_template_style){__VA_ARGS__}), expected)
#define KEEPS(source) FORMATS(source, source)

TEST(tag_bodies) {
    FORMATS("{=a[ 0 ]-  -b|f( 1,2, )}", "{= a[0] - -b | f(1, 2,)}");
    FORMATS("{ ?! ( a )&&K :: m ( )}{ :?a.b (1)in[ ... x ] }{ : }{ / }",
            "{? !(a) && K::m()}{:? a.b(1) in [...x]}{:}{/}");
    FORMATS("{@v=-1}{: v ++ }{:v-=[1=>2]}{?#a}{+'p'}{/}{/}",
            "{@ v = -1}{:v++}{:v -= [1 => 2]}{?# a}{+ 'p'}{/}{/}");
    FORMATS("{#a\t p.tpl  x:f(a,  'b  \\'  c')\t}", "{# a p.tpl x:f(a, 'b  \\'  c')}");
    FORMATS("\xEF\xBB\xBF/*  {{=1.50}}*/", "\xEF\xBB\xBF/*  {{= 1.50}}*/");
    KEEPS("{ %delimiter  [] }[ *  c *][=1+\n   2][=1\r]");
    KEEPS("");
}

TEST(indentation) {
    FORMATS("<UL>\r\n{@ v = a}\r\n<li>{= v}</li>\n \t\r\n{:}\n<br><x/></br>\n{/}\n   </ul>\n  ",
            "<UL>\r\n  {@ v = a}\r\n    <li>{= v}</li>\n\r\n  {:}\n    <br><x/></br>\n  {/}\n</ul>\n");
    FORMATS("<a\nb='\n c>'\nd={= '>'}\n>\n1 < 2 <3\n</a\n>",
            "<a\n  b='\n c>'\n  d={= '>'}\n  >\n  1 < 2 <3\n</a\n  >");
    FORMATS("<!DOCTYPE\n html>\n<?x\n y?>", "<!DOCTYPE\nhtml>\n<?x\ny?>");
    STYLED("<p>\n{? a}\nb\n{:}\n{/}\n</p>", "<p>\n\t{? a}\n\tb\n\t{:}\n\t{/}\n</p>", .tabs = true,
           .flat_blocks = true);
    STYLED("<p>\nb</p>", "<p>\n   b</p>", .spaces = 3);
    STYLED(" <p>{=a}", " <p>{= a}", .keep_indentation = true);
}

TEST(lines_that_are_left_alone) {
    FORMATS("<div>\n<pre>\n <b>\n<pre>\n x</pre></b>\n </pre>\ny\n</div>",
            "<div>\n  <pre>\n <b>\n<pre>\n x</pre></b>\n </pre>\n  y\n</div>");
    FORMATS("<p>\n<script>\n if (a<b) '</p><!--'\n</SCRIPT>\n</p>",
            "<p>\n  <script>\n if (a<b) '</p><!--'\n</SCRIPT>\n</p>");
    FORMATS("<!-- <p>\n {?a}\n -->\nb\n{/}<!--\n c", "<!-- <p>\n {? a}\n -->\n  b\n{/}<!--\n c");
    KEEPS("<!-- {= '--><p>'}");
}

TEST(branches_that_open_elements) {
    FORMATS("{? a}\n<p>\n{:? b}\n<p>\n{:}\n<P>\n{/}\nx\n</p>",
            "{? a}\n  <p>\n{:? b}\n  <p>\n{:}\n  <P>\n{/}\n  x\n</p>");
    FORMATS("<p>\n{? a}\n</p>\n{:}\n</p>\n{/}\nx", "<p>\n  {? a}\n  </p>\n  {:}\n  </p>\n  {/}\nx");
}

TEST(failures) {
    FORMATS("a\n{= }", "PARSE_UNEXPECTED_TOKEN :2:4");
    FORMATS("<p>\n<b>", "html :2:1");
    FORMATS("</p>", "html :1:1");
    FORMATS("<li><p></li>", "html :1:8");
    FORMATS("a<p x='>", "html :1:2");
    FORMATS("{? a}<p>{/}</p>", "html :1:9");
    FORMATS("{? a}<p>{:}<b>{/}", "html :1:15");
    FORMATS("<p {? a}><b>{:? b}{:}{/}", "html :1:19");
    FORMATS("<a>{? a}</a><!--{/}-->", "html :1:17");
    FORMATS("{? a}<p><b {/}>", "html :1:12");
    // A name is matched within 64 characters of the `<`, so an end tag has room for one fewer.
    FORMATS(repeat(repeat("<", "a", 63, "></"), "a", 63, ">"), "html :1:66");
    FORMATS(" \xEF\xBB\xBF", "invariant :1:1");
    FORMATS("{% delimiter [. }[= 1.[+ a.b .", "invariant :1:24");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tag_bodies),
        cmocka_unit_test(indentation),
        cmocka_unit_test(lines_that_are_left_alone),
        cmocka_unit_test(branches_that_open_elements),
        cmocka_unit_test(failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
