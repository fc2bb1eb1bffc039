{# plain} {# markup} {# markup n:(1 / 0)} {# both}.
{?# late}yes{:}no{/} {# late one.tpl n:1} {?# late}yes{:}no{/} {# late n:2} {# late ./one.tpl}
{# filled one.tpl} {?# unused}yes{/} {?# markup}yes{/}
{# registers.tpl} {?# inner}yes{/} {# inner n:4} {# null one.tpl} {# null n:5}
