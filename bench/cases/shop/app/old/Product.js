import { add, api, product, store } from './store.js';

export default {
  data: () => ({ tea: product(location.pathname.split('/')[2]), qty: 1, guide: false }),
  methods: {
    add,
    async wish() {
      await api('PUT', `/wishlist/${this.tea.sku}`);
      store.flash = 'Saved to your wishlist';
    },
  },
  template: `
    <div class="product-detail">
      <h1>{{ tea.name }}</h1>
      <p class="product-price">{{ money(tea.price) }}</p>
      <table class="specs">
        <tr><th>Type</th><td>{{ tea.kind }}</td></tr>
        <tr><th>Origin</th><td>{{ tea.origin }}</td></tr>
      </table>
      <div class="form-row"><label for="qty">Quantity</label> <input id="qty" type="number" v-model="qty" /></div>
      <button class="btn btn-primary" data-testid="add-to-cart" @click="add(tea.sku, qty)">Add to cart</button>
      <button class="btn" @click="wish">Add to wishlist</button>
      <p><a href="#" @click.prevent="guide = !guide">Brewing guide</a></p>
      <p v-if="guide" class="brew-guide">Steep for {{ tea.brew }}.</p>
    </div>`,
};
