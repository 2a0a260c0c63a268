import { add, api, product, products, store } from './store.js';

export default {
  data: () => ({ tea: product(location.pathname.split('/')[2]), qty: 1, guide: false }),
  computed: {
    related() {
      return products.find((p) => p !== this.tea && p.stock);
    },
  },
  methods: {
    add,
    async wish(tea) {
      await api('PUT', `/wishlist/${tea.sku}`);
      store.flash = 'Saved to your wishlist';
    },
  },
  template: `
    <div class="grid cols-3 gap-4">
      <section>
        <h1>{{ tea.name }}</h1>
        <dl class="text-sm">
          <dt>Type</dt><dd>{{ tea.kind }}</dd>
          <dt>Grown in</dt><dd>{{ tea.origin }}</dd>
        </dl>
        <button class="rounded" :aria-expanded="guide" @click="guide = !guide">How to brew</button>
        <p v-if="guide" class="text-sm">Steep for {{ tea.brew }}.</p>
      </section>
      <section class="border rounded p-2" data-testid="buy-box">
        <p class="font-bold" data-testid="buy-box-price">{{ money(related.price) }}</p>
        <label class="my-2">Packs <input id="qty" type="number" :value="qty" /></label>
        <button class="bg-green text-white rounded" data-testid="buy-box-add" @click="add(tea.sku, qty)">Add to bag</button>
        <IconButton icon="heart" label="Save to favourites" @click="wish(tea)" />
      </section>
      <aside class="border rounded p-2">
        <h2>You may also like</h2>
        <a :href="'/tea/' + related.sku">{{ related.name }}</a>
        <p class="text-sm" data-testid="related-price">{{ money(related.price) }}</p>
        <button class="rounded" data-testid="related-add" @click="add(related.sku)">Add to bag</button>
      </aside>
    </div>`,
};
