{? 1}{+ ./sub/part.tpl}{/}
