import { add, products } from './store.js';

export default {
  data: () => ({ query: '', kind: '', sort: 'featured', available: false }),
  computed: {
    shown() {
      const found = products
        .filter((p) => p.name.toLowerCase().includes(this.query.toLowerCase()))
        .filter((p) => !this.kind || p.kind === this.kind)
        .filter((p) => !this.available || p.stock > 0);
      return this.sort === 'price' ? found.sort((a, b) => a.price - b.price) : found;
    },
  },
  methods: { add },
  template: `
    <h1>Loose leaf tea</h1>
    <div class="toolbar">
      <input v-model="query" placeholder="Search teas" />
      <a v-for="k in ['Black', 'Green', 'Herbal']" href="#" class="category" @click.prevent="kind = k">{{ k }}</a>
      <label><input type="checkbox" v-model="available" /> In stock only</label>
      <select id="sort" v-model="sort"><option value="featured">Featured</option><option value="price">Lowest price</option></select>
    </div>
    <ul class="product-list">
      <li v-for="p in shown" :key="p.sku" class="product" data-testid="product-row">
        <h3 class="product-name"><a :href="'/tea/' + p.sku">{{ p.name }}</a></h3>
        <span class="product-price">{{ money(p.price) }}</span>
        <button v-if="p.stock" class="btn btn-add" @click="add(p.sku)">Add to cart</button>
        <span v-else class="sold-out">Sold out</span>
      </li>
    </ul>
    <p v-if="!shown.length" class="empty-state">No teas match your search.</p>`,
};
