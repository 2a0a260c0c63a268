import { api, notify } from './shared.js';

const emails = { confirmation: 'Order confirmation', reminder: 'Payment reminder' };

export default {
  data: () => ({ orders: [], tab: 0, statuses: ['Open', 'Shipped'], emails }),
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
      <v-tabs v-model="tab" class="mb-4">
        <v-tab v-for="status in statuses" :key="status">{{ status }}</v-tab>
      </v-tabs>
      <v-expansion-panels :key="tab" accordion>
        <v-expansion-panel v-for="order in shown" :key="order.id">
          <v-expansion-panel-header>#{{ order.id }} {{ order.customer }}</v-expansion-panel-header>
          <v-expansion-panel-content>
            <ul class="mb-2"><li v-for="line in order.lines" :key="line">{{ line }}</li></ul>
            <v-btn v-if="order.status === 'Open'" color="primary" @click="ship(order)">Mark as shipped</v-btn>
            <v-menu offset-y>
              <template #activator="{ on }">
                <v-btn text v-on="on">Email customer</v-btn>
              </template>
              <v-list>
                <v-list-item v-for="(title, kind) in emails" :key="kind" @click="email(order, kind)">
                  <v-list-item-title>{{ title }}</v-list-item-title>
                </v-list-item>
              </v-list>
            </v-menu>
          </v-expansion-panel-content>
        </v-expansion-panel>
      </v-expansion-panels>
    </div>`,
};
