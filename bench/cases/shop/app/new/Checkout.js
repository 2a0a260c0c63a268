import { api, store, subtotal } from './store.js';

const RATES = { standard: 295, express: 695, collect: 0 };

export default {
  data: () => ({ form: { name: '', street: '', postcode: '', shipping: 'standard', note: '', plain: false }, gift: false, error: '', placed: '' }),
  computed: {
    subtotal,
    total() {
      return subtotal() + RATES[this.form.shipping];
    },
  },
  methods: {
    async place() {
      this.error = this.form.postcode ? '' : 'Enter a postcode';
      if (this.error) return;
      this.placed = (await api('POST', '/orders', { ...this.form, lines: store.lines })).id;
      store.lines = [];
    },
  },
  template: `
    <div v-if="placed" class="bg-mint rounded p-2"><h1>Thank you</h1><p>Order <b>{{ placed }}</b></p></div>
    <form v-else id="checkout" class="grid cols-3 gap-4" @submit.prevent="place">
      <section>
        <h1>Checkout</h1>
        <div class="my-2"><label for="name">Full name</label> <input id="name" v-model="form.name" /></div>
        <div class="my-2"><label for="street">Street address</label> <input id="street" v-model="form.street" /></div>
        <div class="my-2">
          <label for="postcode">Postcode</label> <input id="postcode" v-model="form.postcode" :aria-invalid="!!error" />
          <p v-if="error" class="text-sm text-red" role="alert">{{ error }}</p>
        </div>
        <div class="my-2"><label for="note">Delivery instructions (optional)</label> <textarea id="note" v-model="form.note"></textarea></div>
      </section>
      <fieldset class="grid border rounded">
        <legend>Delivery</legend>
        <label><input type="radio" name="shipping" value="collect" v-model="form.shipping" /> Pick up, free</label>
        <label><input type="radio" name="shipping" value="standard" v-model="form.shipping" /> 3 to 5 days, £2.95</label>
        <label><input type="radio" name="shipping" value="express" v-model="form.shipping" /> Next day, £6.95</label>
        <label class="text-sm"><input type="checkbox" v-model="gift" /> This is a gift: leave out the prices</label>
      </fieldset>
      <aside class="border rounded p-2" aria-label="Summary">
        <p>Items <span data-testid="summary-items">{{ money(subtotal) }}</span></p>
        <p class="font-bold">To pay <span data-testid="summary-total">{{ money(total) }}</span></p>
        <button type="submit" class="bg-green text-white rounded">Pay now</button>
      </aside>
    </form>`,
};
