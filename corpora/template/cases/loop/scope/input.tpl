{@ v = []}a{:}list{/} {@ v = null}a{:}null{/} {@ v = empty}a{:}map{/} {@ v = [0]}a{:}b{/}
{@ v = [1]}{/}{= type(v)}
{@ outer = [1]}{= outer}{/} {= outer} {@ outer = []}{:}{= outer}{/}
{:v = "local"}{@ v = [1, 2]}{:v = 9}{:sum += v}{/}{= v} {= sum}
{@ v = ["a", "b"]}{@ v = [5, 6, 7]}{= v.size_}{/}{= v}{= v.size_} {/}
{:l = [1, 2]}{@ v = l}{:l = [...l, v]}{/}{= join(l)}
{@ v = ["a"]}{@ v = []}{:}{= v}{= v.index_}{/}{/}
