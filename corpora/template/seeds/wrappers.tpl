<!-- {{? true}} -->
<script>
var a = "{{= json(['x' => 1]) | raw}}", b = /* {{= 2}} */;
function f() { return { k: 1 }; }
</script>
<!-- {{/}} -->
\{= not a tag}{* a comment *}