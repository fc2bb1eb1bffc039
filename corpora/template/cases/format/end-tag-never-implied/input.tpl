<ul>
<li>{=1}
 </ul>
