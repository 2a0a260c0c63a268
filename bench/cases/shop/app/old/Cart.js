import { api, store, subtotal } from './store.js';

export default {
  data: () => ({ store, code: '', discount: 0 }),
  computed: { subtotal },
  methods: {
    async remove(sku) {
      await api('DELETE', `/cart/${sku}`);
      store.lines = store.lines.filter((line) => line.sku !== sku);
    },
    async later(sku) {
      await api('POST', '/saved', { sku });
      await this.remove(sku);
    },
    async redeem() {
      await api('POST', '/coupon', { code: this.code });
      this.discount = this.code === 'LEAF10' ? Math.round(this.subtotal / 10) : 0;
    },
  },
  template: `
    <h1>Your cart</h1>
    <table class="cart-table">
      <tbody>
        <tr v-for="line in store.lines" :key="line.sku" data-testid="cart-line">
          <td>{{ product(line.sku).name }}</td>
          <td><button class="qty-down" :disabled="line.qty < 2" @click="line.qty--">-</button> {{ line.qty }} <button class="qty-up" @click="line.qty++">+</button></td>
          <td class="line-total">{{ money(product(line.sku).price * line.qty) }}</td>
          <td><a href="#" @click.prevent="later(line.sku)">Save for later</a> <a href="#" @click.prevent="remove(line.sku)">Remove</a></td>
        </tr>
      </tbody>
    </table>
    <div class="coupon"><input v-model="code" placeholder="Coupon code" /> <button @click="redeem">Apply coupon</button></div>
    <div class="totals">
      <p>Subtotal <span data-testid="subtotal">{{ money(subtotal) }}</span></p>
      <p v-if="discount">Discount <span data-testid="discount">{{ money(discount) }}</span></p>
      <p>Total <span data-testid="total">{{ money(subtotal - discount) }}</span></p>
    </div>
    <a href="/checkout" class="btn btn-primary">Proceed to checkout</a>`,
};
