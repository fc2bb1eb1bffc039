{?# head}{# head}{/}{# card title:upper(title) n:(1 + 1)}{# foot foot.tpl title}
%%lockstep file card.tpl
{= title} {= n} {= colour}
%%lockstep file foot.tpl
<small>{= title}</small>
%%lockstep file data.json
{"title":"a & b"}
%%lockstep file define.json
{"head":{"html":"<hr>"},"card":{"template":"card.tpl","data":{"colour":"red"}}}