shown only on success
{* 
 *}é😀 {= 1 + (4 + 4) / 0}
