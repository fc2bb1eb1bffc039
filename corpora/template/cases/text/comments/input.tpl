a{**}b{***}c{ * spaced * *}d
e{*}*}f
g{* {= 1 / 0} {/} ' " *}h
i{* {* not nested *} *}j
k{? 1}l{* inner, é *}m{/}
