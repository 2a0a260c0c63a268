import { createApp } from '/vue.js';
import Account from './Account.js';
import Cart from './Cart.js';
import Catalog from './Catalog.js';
import Checkout from './Checkout.js';
import IconButton from './IconButton.js';
import Product from './Product.js';
import { api, money, product, store } from './store.js';

const routes = { '': Catalog, tea: Product, cart: Cart, checkout: Checkout, account: Account };

const app = createApp({
  data: () => ({ store, email: '' }),
  computed: {
    view: () => routes[location.pathname.split('/')[1]],
    count: () => store.lines.reduce((n, line) => n + line.qty, 0),
  },
  methods: {
    async subscribe() {
      await api('POST', '/newsletter', { email: this.email });
      store.flash = 'You are on the list';
    },
  },
  template: `
    <header class="flex gap-4">
      <a href="/" class="font-bold">Fernleaf Tea</a>
      <nav class="flex gap-4">
        <a href="/account">Account</a>
        <a href="/cart">Bag <span class="rounded bg-mint p-2" data-testid="bag-count">{{ count }}</span></a>
      </nav>
    </header>
    <p v-if="store.flash" class="bg-mint p-2 rounded" role="status">{{ store.flash }}</p>
    <main><component :is="view" /></main>
    <footer class="grid cols-3 gap-4 my-2">
      <p class="text-sm">New harvests, once a month.</p>
      <form class="flex gap-4" @submit.prevent="subscribe">
        <input v-model="email" aria-label="Email address" placeholder="you@example.com" />
        <button class="bg-green text-white rounded">Keep me posted</button>
      </form>
    </footer>`,
});
Object.assign(app.config.globalProperties, { money, product });
app.component('IconButton', IconButton);
app.mount('#app');
