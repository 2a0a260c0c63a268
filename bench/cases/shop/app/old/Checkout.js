import { api, store, subtotal } from './store.js';

const RATES = { standard: 295, express: 695, collect: 0 };

export default {
  data: () => ({ form: { name: '', street: '', postcode: '', shipping: 'standard', note: '', plain: false }, error: '', placed: '' }),
  computed: {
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
    <div v-if="placed" class="confirmation"><h1>Thank you</h1><p>Order <b class="order-number">{{ placed }}</b></p></div>
    <form v-else id="checkout" @submit.prevent="place">
      <h1>Checkout</h1>
      <div class="form-row"><label for="name">Full name</label> <input id="name" v-model="form.name" /></div>
      <div class="form-row"><label for="street">Street address</label> <input id="street" v-model="form.street" /></div>
      <div class="form-row">
        <label for="postcode">Postcode</label> <input id="postcode" v-model="form.postcode" />
        <span v-if="error" class="field-error">{{ error }}</span>
      </div>
      <fieldset>
        <legend>Shipping</legend>
        <label><input type="radio" name="shipping" value="standard" v-model="form.shipping" /> Standard shipping</label>
        <label><input type="radio" name="shipping" value="express" v-model="form.shipping" /> Express shipping</label>
        <label><input type="radio" name="shipping" value="collect" v-model="form.shipping" /> Collect in store</label>
      </fieldset>
      <div class="form-row"><label for="note">Note for the courier</label> <textarea id="note" v-model="form.note"></textarea></div>
      <div class="form-row"><label><input type="checkbox" v-model="form.plain" /> Hide prices on the packing slip</label></div>
      <p class="order-total">To pay: <strong>{{ money(total) }}</strong></p>
      <button class="btn btn-primary">Place order</button>
    </form>`,
};
