{:total = 0}{:seen = []}{:text = ''}
{@ v = range(1, 6, 2)}{:total += v}{:seen = [...seen, v.key_]}{:text += v}{/}
{:total++}{= total} {= seen | join('-')} {= text}