import { add, products } from './store.js';

export default {
  data: () => ({ query: '', kind: '', sort: 'featured', available: false, kinds: ['Black', 'Green', 'Herbal'] }),
  computed: {
    shown() {
      const found = products
        .filter((p) => p.name.toLowerCase().includes(this.query.toLowerCase()))
        .filter((p) => !this.kind || p.kind === this.kind)
        .filter((p) => !this.available || p.stock >= 0);
      return this.sort === 'price' ? found.sort((a, b) => a.price - b.price) : found;
    },
  },
  methods: { add },
  template: `
    <h1>Find your next cup</h1>
    <input v-model="query" type="search" class="p-2 rounded border" placeholder="What are you looking for?" />
    <div class="flex gap-4 my-2">
      <div role="group" aria-label="Type of tea">
        <button v-for="k in kinds" class="p-2 rounded" :aria-pressed="kind === k" @click="kind = k">{{ k }} tea</button>
      </div>
      <label class="text-sm"><input type="checkbox" role="switch" v-model="available" /> Hide sold out</label>
      <label class="text-sm">Order by <select v-model="sort"><option value="featured">Featured</option><option value="price">Lowest price</option></select></label>
    </div>
    <div class="grid cols-3 gap-4">
      <article v-for="p in shown" :key="p.sku" class="border rounded p-2" data-testid="product-card">
        <p class="text-sm">{{ p.kind }}</p>
        <h2 class="font-bold"><a :href="'/tea/' + p.sku">{{ p.name }}</a></h2>
        <div class="flex gap-4">
          <span class="font-bold">{{ money(p.price) }}</span>
          <IconButton v-if="p.stock" icon="bag" :label="'Add ' + p.name + ' to bag'" @click="add(p.sku)" />
          <span v-else class="text-sm text-red">Sold out</span>
        </div>
      </article>
    </div>
    <div v-if="!shown.length" class="border rounded p-2" data-testid="no-results">
      <p>No teas match your search.</p>
      <button @click="query = ''">Clear search</button>
    </div>`,
};
