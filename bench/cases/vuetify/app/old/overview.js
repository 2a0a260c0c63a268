import { api, euros } from './shared.js';

export default {
  data: () => ({ stats: null }),
  async created() {
    this.stats = await api('overview');
  },
  methods: { euros },
  template: `
    <v-layout v-if="stats" row>
      <v-flex xs4 pa-2>
        <v-card class="pa-3">
          <div class="subheading">Revenue this week</div>
          <div class="display-1">{{ euros(stats.revenueCents / 100) }}</div>
        </v-card>
      </v-flex>
      <v-flex xs4 pa-2>
        <v-card class="pa-3">
          <div class="subheading">Waiting to ship</div>
          <div class="display-1">{{ stats.openOrders }}</div>
        </v-card>
      </v-flex>
      <v-flex xs4 pa-2>
        <v-card class="pa-3">
          <div class="subheading">Low on stock</div>
          <div class="display-1">{{ stats.lowStock }}</div>
        </v-card>
      </v-flex>
    </v-layout>`,
};
