import { api, notify } from './shared.js';

export default {
  data: () => ({ orders: [], tab: 0, statuses: ['Open', 'Shipped'] }),
  computed: {
    shown() {
      return this.orders.filter((order) => order.status === this.statuses[this.tab]);
    },
  },
  async created() {
    this.orders = await api('orders');
  },
  methods: {
    async ship(order) {
      await api(`orders/${order.id}/ship`, 'POST');
      order.status = 'Shipped';
      notify(`Order ${order.id} is on its way`);
    },
    async email(order, kind) {
      await api(`orders/${order.id}/emails`, 'POST', { kind });
      notify(`Email sent to ${order.customer}`);
    },
  },
  template: `
    <div>
      <v-tabs v-model="tab" class="mb-3">
        <v-tab v-for="status in statuses" :key="status">{{ status }}</v-tab>
      </v-tabs>
      <v-expansion-panel :key="tab">
        <v-expansion-panel-content v-for="order in shown" :key="order.id">
          <template #header>
            <div>#{{ order.id }} {{ order.customer }}</div>
          </template>
          <div class="px-4 pb-3">
            <ul class="mb-2"><li v-for="line in order.lines" :key="line">{{ line }}</li></ul>
            <v-btn v-if="order.status === 'Open'" color="primary" @click="ship(order)">Mark as shipped</v-btn>
            <v-menu offset-y>
              <template #activator="{ on }">
                <v-btn flat v-on="on">Email customer</v-btn>
              </template>
              <v-list>
                <v-list-tile @click="email(order, 'confirmation')"><v-list-tile-title>Order confirmation</v-list-tile-title></v-list-tile>
                <v-list-tile @click="email(order, 'receipt')"><v-list-tile-title>Payment receipt</v-list-tile-title></v-list-tile>
                <v-list-tile @click="email(order, 'reminder')"><v-list-tile-title>Payment reminder</v-list-tile-title></v-list-tile>
              </v-list>
            </v-menu>
          </div>
        </v-expansion-panel-content>
      </v-expansion-panel>
    </div>`,
};
