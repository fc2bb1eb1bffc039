{+ part.tpl}
