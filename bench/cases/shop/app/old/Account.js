import { addresses, api, orders, store } from './store.js';

export default {
  data: () => ({ orders, addresses, cancelling: null }),
  methods: {
    async cancel() {
      await api('POST', `/orders/${this.cancelling.id}/cancel`);
      this.cancelling.status = 'Cancelled';
      this.cancelling = null;
    },
    async invoice(order) {
      await api('POST', `/orders/${order.id}/invoice`);
      store.flash = 'We have emailed your invoice';
    },
    async makeMain(address) {
      await api('PUT', '/addresses/default', { id: address.id });
      this.addresses.forEach((a) => (a.main = a === address));
      store.flash = 'Default address updated';
    },
  },
  template: `
    <h1>My account</h1>
    <h2>Orders</h2>
    <table id="orders">
      <thead><tr><th>Order</th><th>Placed</th><th>Status</th><th>Total</th><th></th></tr></thead>
      <tbody>
        <tr v-for="order in orders" :key="order.id">
          <td>{{ order.id }}</td><td class="placed">{{ order.placed }}</td><td class="status">{{ order.status }}</td><td class="amount">{{ money(order.total) }}</td>
          <td>
            <button v-if="order.status === 'Packing'" @click="cancelling = order">Cancel order</button>
            <button v-if="order.status === 'Delivered'" @click="invoice(order)">Email invoice</button>
          </td>
        </tr>
      </tbody>
    </table>
    <div v-if="cancelling" class="modal" role="dialog" aria-label="Cancel this order?">
      <p>Cancel {{ cancelling.id }}?</p>
      <button @click="cancelling = null">No</button> <button @click="cancel">Yes</button>
    </div>
    <h2>Addresses</h2>
    <ul class="addresses">
      <li v-for="address in addresses" :key="address.id">
        <b>{{ address.label }}</b> {{ address.street }}
        <em v-if="address.main">Default</em>
        <button v-else @click="makeMain(address)">Make default</button>
      </li>
    </ul>`,
};
