<p>Dear {= customer.name},</p>
<p>Your order {= order} {? shipped}left us on {= date}{:}is being packed{/}.</p>
<ul>{@ line = lines}<li>{= line.quantity} × {= line.item}</li>{/}</ul>
<p>We will write to <a href="mailto:{= customer.email}">{= customer.email}</a>.</p>
