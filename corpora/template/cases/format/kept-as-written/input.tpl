<div>
<pre>
 a
<b>
</b>
     </pre>
<script>
if (a <b) c = "</div>";
 </script>
<textarea>
<i>
</textarea>
<!--
     <p>
 -->
{= 1+
       2}
</div>
