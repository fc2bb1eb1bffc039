{:n = 1}{+ part.tpl} {= n}
{@ row = ["a", "b"]}{+ row.tpl}{/}.
{? 0}{+ absent.tpl}{+ ../outside.tpl}{/}never loaded
