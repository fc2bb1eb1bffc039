{} { k = 1 } {k:1} ${k}
{/* css */} {/x/.test(k)} {/
.a { @media (print) { top: 0 } } {@ 1 = k}
{{= k}} "{= k}" "{{ k }}"
{=k}{ = k }{	=	k	}
{
= k} }
