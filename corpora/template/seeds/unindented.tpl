<div
id="a">
{?a&&!b}
<p>{=f( x,-1 )|g}</p>
{ : }
<pre>
 kept
</pre>
{ / }
</div>
