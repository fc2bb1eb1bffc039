{+ leaf.tpl} {+./leaf.tpl} {+ /leaf.tpl } {+ "le\u0061f.tpl"} {+ 'sub//./../leaf.tpl'} {+ nowhere/../leaf.tpl}.
<{+ sub/inner.tpl}>
