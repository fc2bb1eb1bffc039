{= order | json | raw}
{= numbers | join(" ")}
{= text | url} {= length(text)}
{= markup}
{@ v = kinds}{= type(v)} {/}
{= deep | json | length}
