import { api, store, subtotal } from './store.js';

export default {
  data: () => ({ store, code: '', discount: 0 }),
  computed: { subtotal },
  methods: {
    async remove(sku) {
      await api('DELETE', `/cart/${sku}`);
      store.lines = store.lines.filter((line) => line.sku !== sku);
    },
    async redeem() {
      await api('POST', '/coupon', { code: this.code });
      this.discount = this.code === 'LEAF10' ? Math.round(this.subtotal / 10) : 0;
    },
  },
  template: `
    <h1>Your bag</h1>
    <div class="grid cols-3 gap-4">
      <ul>
        <li v-for="line in store.lines" :key="line.sku" class="flex gap-4 my-2" data-testid="cart-line">
          <span class="font-bold">{{ product(line.sku).name }}</span>
          <IconButton icon="minus" label="One fewer" :disabled="line.qty < 2" @click="line.qty--" />
          {{ line.qty }}
          <IconButton icon="plus" label="One more" @click="line.qty++" />
          <span>{{ money(product(line.sku).price * line.qty) }}</span>
          <IconButton icon="heart" label="Keep for next time" @click="remove(line.sku)" />
          <IconButton icon="bin" :label="'Delete ' + product(line.sku).name" @click="remove(line.sku)" />
        </li>
      </ul>
      <aside class="border rounded p-2" aria-label="Summary">
        <p>Items <span data-testid="summary-items">{{ money(subtotal) }}</span></p>
        <p v-if="discount">You save <span data-testid="summary-saving">{{ money(discount) }}</span></p>
        <p class="font-bold">Total <span data-testid="summary-total">{{ money(subtotal - discount) }}</span></p>
        <form class="flex gap-4 my-2" @submit.prevent="redeem">
          <label>Promo code <input v-model="code" /></label>
          <button class="rounded">Redeem</button>
        </form>
        <a href="/checkout" class="bg-green text-white rounded p-2">Check out</a>
      </aside>
    </div>`,
};
