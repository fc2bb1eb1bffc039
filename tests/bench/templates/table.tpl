<h1>{= title}</h1>
<table>{@ row = rows}<tr class="{? row.active}on{:}off{/}"><td>{= row.id}</td><td>{= row.name}</td><td>{= row.email}</td><td>{= row.note}</td><td>{= row.count}</td></tr>{/}</table>
