import { addresses, api, orders, store } from './store.js';

export default {
  data: () => ({ orders, addresses, cancelling: null }),
  computed: {
    sorted() {
      return [...this.addresses].sort((a, b) => a.label.localeCompare(b.label));
    },
  },
  methods: {
    async cancel() {
      await api('POST', `/orders/${this.cancelling.id}/cancel`);
      this.cancelling.status = 'Cancelled';
      this.cancelling = null;
    },
    async invoice(order) {
      await api('POST', `/orders/${order.number}/invoice`);
      store.flash = 'We have emailed your invoice';
    },
    async makeMain(index) {
      const address = this.addresses[index];
      await api('PUT', '/addresses/default', { id: address.id });
      this.addresses.forEach((a) => (a.main = a === address));
      store.flash = 'Default address updated';
    },
  },
  template: `
    <h1>Account</h1>
    <h2>Order history</h2>
    <div class="grid cols-3 gap-4">
      <article v-for="order in orders" :key="order.id" class="border rounded p-2" data-testid="order-card">
        <h3>{{ order.id }}</h3>
        <p class="text-sm">{{ order.placed }} · {{ money(order.total) }}</p>
        <span class="bg-mint rounded p-2">{{ order.status }}</span>
        <button v-if="order.status === 'Packing'" class="text-red" @click="cancelling = order">Cancel</button>
        <IconButton v-if="order.status === 'Delivered'" icon="mail" label="Send me the invoice" @click="invoice(order)" />
      </article>
    </div>
    <div v-if="cancelling" class="border rounded p-2" role="dialog" aria-label="Cancel this order?">
      <p>Cancel {{ cancelling.id }}?</p>
      <button class="text-red" @click="cancel">Cancel order</button> <button @click="cancelling = null">Keep order</button>
    </div>
    <h2>Address book</h2>
    <ul class="grid cols-3 gap-4">
      <li v-for="(address, index) in sorted" :key="address.id" class="border rounded p-2">
        <b>{{ address.label }}</b>
        <p class="text-sm">{{ address.street }}</p>
        <em v-if="address.main">Default</em>
        <button v-else class="rounded" @click="makeMain(index)">Use as default</button>
      </li>
    </ul>`,
};
