import Orders from './orders.js';
import Overview from './overview.js';
import Products from './products.js';
import Settings from './settings.js';
import { toast } from './shared.js';

const pages = [
  { path: '/', title: 'Overview', icon: 'dashboard', view: Overview },
  { path: '/products', title: 'Products', icon: 'category', view: Products },
  { path: '/orders', title: 'Orders', icon: 'local_shipping', view: Orders },
  { path: '/settings', title: 'Settings', icon: 'settings', view: Settings },
];

new Vue({
  el: '#root',
  data: { toast },
  computed: {
    pages: () => pages,
    current: () => pages.find((page) => page.path === location.pathname),
  },
  template: `
    <v-app>
      <v-navigation-drawer app permanent width="220">
        <v-list>
          <v-list-tile v-for="page in pages" :key="page.path" :href="page.path">
            <v-list-tile-action><v-icon>{{ page.icon }}</v-icon></v-list-tile-action>
            <v-list-tile-title>{{ page.title }}</v-list-tile-title>
          </v-list-tile>
        </v-list>
      </v-navigation-drawer>
      <v-toolbar app dark color="teal">
        <v-toolbar-title>{{ current.title }}</v-toolbar-title>
      </v-toolbar>
      <v-content>
        <v-container><component :is="current.view" /></v-container>
      </v-content>
      <v-snackbar v-model="toast.open" :timeout="0">{{ toast.text }}</v-snackbar>
    </v-app>`,
});
