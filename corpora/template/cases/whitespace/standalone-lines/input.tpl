one
  {:n = 1}	
{? n} {* two tags *} {@ v = [1, 2]}
  {= v}
 {/}{/}  

{*
  long
*}  {:m =
  2}
<!-- {{? m}} -->
  {+ part.tpl}
"{{/}}"
{? 1}kept{/}
 {= ""} 
{? 1} {/}
 {*
*} tail
  {* last *}  