import { createApp } from '/vue.js';
import Account from './Account.js';
import Cart from './Cart.js';
import Catalog from './Catalog.js';
import Checkout from './Checkout.js';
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
    <header class="site-header">
      <a href="/" class="logo">Fernleaf Tea</a>
      <nav>
        <a href="/account">My account</a>
        <a href="/cart">Cart (<span class="cart-count">{{ count }}</span>)</a>
      </nav>
    </header>
    <p v-if="store.flash" class="flash" role="status">{{ store.flash }}</p>
    <main><component :is="view" /></main>
    <footer>
      <form class="newsletter" @submit.prevent="subscribe">
        <input v-model="email" placeholder="Your email" />
        <button>Subscribe</button>
      </form>
    </footer>`,
});
Object.assign(app.config.globalProperties, { money, product });
app.mount('#app');
