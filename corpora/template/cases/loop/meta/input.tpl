{@ v = ["a", "b", "c"]}({= v.index_} {= v.key_} {= v.value_} {= v.first_} {= v.last_} {= v.size_}){/}
{@ v = stock}{= v.index_}:{= v.key_}={= v} {/}
{@ v = stock}{= type(v.key_)} {/}{@ v = [0]}{= type(v.key_)}{/}
{@ v = [7]}{:v = 8}{= v} {= v.value_}{/}
{@ v = rows}{= v.index_} {= v["index_"]} {= (v).index_} {= v.x.index_} {= v.value_.index_}{/}
{@ a = [1, 2]}{@ b = [1, 2]}{= a.index_}{= b.index_} {/}{/}
