<main>{@ section = sections}
  <section id="{= section.slug}"><h2>{= section.title}</h2>{@ product = section.products}
    <article data-position="{= product.index_ + 1}">
      <h3><a href="/{= section.slug}/{= product.id}">{= product.name}</a> by {= product.maker.name}</h3>
      <p>{= product.description}</p>
      <p class="price">{= product.price} {= currency}</p>
      <p>{? product.stock > 10}In stock{:? product.stock > 0}Only {= product.stock} left{:}Sold out{/}</p>
      <ul>{@ tag = product.tags}<li>{= tag}</li>{/}</ul>
    </article>{/}
  </section>{/}
</main>
