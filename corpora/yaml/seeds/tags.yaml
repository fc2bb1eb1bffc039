%YAML 1.1
%TAG !e! tag:yaml.org,2002:
--- !!map
a: !e!int "1"
b: !!float 2
c: !!binary aGk=
d: !local 3
e: !<tag:yaml.org,2002:st%72> 4
