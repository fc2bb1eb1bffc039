a -=1 -
-# p.tpl -
