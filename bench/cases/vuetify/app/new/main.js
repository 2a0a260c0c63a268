import Orders from './orders.js';
import Overview from './overview.js';
import Products from './products.js';
import Settings from './settings.js';
import { toast } from './shared.js';

const pages = [
  { path: '/', title: 'Overview', icon: 'mdi-view-dashboard', view: Overview },
  { path: '/products', title: 'Products', icon: 'mdi-shape', view: Products },
  { path: '/orders', title: 'Orders', icon: 'mdi-truck', view: Orders },
  { path: '/settings', title: 'Settings', icon: 'mdi-cog', view: Settings },
];

new Vue({
  el: '#root',
  vuetify: new Vuetify(),
  data: { toast },
  computed: {
    pages: () => pages,
    current: () => pages.find((page) => page.path === location.pathname),
  },
  template: `
    <v-app>
      <v-navigation-drawer app permanent width="220">
        <v-list>
          <v-list-item v-for="page in pages" :key="page.path" :href="page.path">
            <v-list-item-icon><v-icon>{{ page.icon }}</v-icon></v-list-item-icon>
            <v-list-item-title>{{ page.title }}</v-list-item-title>
          </v-list-item>
        </v-list>
      </v-navigation-drawer>
      <v-app-bar app dark color="teal">
        <v-toolbar-title>{{ current.title }}</v-toolbar-title>
      </v-app-bar>
      <v-main>
        <v-container><component :is="current.view" /></v-container>
      </v-main>
      <v-snackbar v-model="toast.open" :timeout="-1">{{ toast.text }}</v-snackbar>
    </v-app>`,
});
