
 {%  delimiter  ;; }
;=1+1; {= 2} ;? 1;a;:;b;/; ";;= 3;;" ;+ part.tpl; ;+ other.tpl; ;= 6;
