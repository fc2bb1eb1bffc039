<!DOCTYPE html>
	<UL>
{@ n = [1]}
<li class="a
b"
id=c>
{? n}
<br><img src="x>"/></br>
{:}
<x-y/>
{/}
 	
</LI>
{/}
</ul>
{? 1}
<a>
{:}
<a href="#">
{/}
a < b
</a>
