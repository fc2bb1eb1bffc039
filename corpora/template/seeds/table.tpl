<table>
  {@ row = sort(rows, 'name')}
  <tr class="{? row.index_ % 2}odd{:}even{/}"><td>{= row.name}</td><td>{= number(row.price, 2)}</td></tr>
  {:}
  <tr><td>Nothing</td></tr>
  {/}
</table>
%%lockstep file data.json
{"rows":[{"name":"Tea & <cake>","price":1234.565},{"name":"O'Neil","price":0.5}]}